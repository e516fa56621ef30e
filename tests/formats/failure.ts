import { Failure } from "../../core/model/problem.ts";

/** The problem that `action` fails with. */
export function problemOf(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof Failure) return error.problems[0];
    throw error;
  }
  throw new Error("Expected a failure");
}
