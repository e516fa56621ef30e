// Talking to agb.

import type { Problem } from "../../model/problem.ts";
import type { API } from "../api.ts";

export type Call = keyof typeof API;
export type Input<Name extends Call> = Parameters<typeof API[Name]>[1];
export type Output<Name extends Call> = Awaited<ReturnType<typeof API[Name]>>;

/** Which profile or project a call is about. */
export type Scope = { profile?: string; project?: string };

export class Refusal extends Error {
  /** `status` is 0 when agb did not answer. */
  constructor(readonly status: number, readonly problems: Problem[]) {
    super(problems[0].message);
  }
}

export function problemsOf(error: unknown): Problem[] {
  return error instanceof Refusal ? error.problems : [{ code: "unexpected", message: String(error) }];
}

/** Moves the token from the address to this tab's storage, which unlike a cookie is not shared with other ports. */
export async function enter(): Promise<void> {
  const [, kind, secret] = /^#(token|ticket)=(\w+)$/.exec(location.hash) ?? [];
  if (!secret) return;
  history.replaceState(null, "", "/");
  const token = kind === "token" ? secret : await post<string>("/enter", secret, {}).catch(() => undefined);
  if (token) sessionStorage.setItem("token", token);
}

export function call<Name extends Call>(name: Name, input: Input<Name>, signal?: AbortSignal): Promise<Output<Name>> {
  return post(`/api/${name}`, sessionStorage.getItem("token") ?? "", input, signal);
}

async function post<T>(path: string, token: string, input: unknown, signal?: AbortSignal): Promise<T> {
  const headers = { "authorization": `Bearer ${token}`, "content-type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(input), signal }).catch(() => {
    throw new Refusal(0, [{ code: "gone", message: "agb does not answer", remedy: "Start it again: agb ui" }]);
  });
  const result = await response.json();
  if (!response.ok) throw new Refusal(response.status, result.problems);
  return result;
}
