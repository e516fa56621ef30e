// Reviewing and trusting a project from afar: the review holds no credential, and trust is for what it showed.

import { sha256 } from "../formats/sha256.ts";
import { canonical } from "../model/json.ts";
import { attempt, Failure } from "../model/problem.ts";
import { MASK } from "../model/secrets.ts";
import { findProject } from "../sources/project.ts";
import { trustedProjects } from "../store/trust.ts";
import { hideCredentials } from "./hidden_words.ts";
import type { Session } from "./session.ts";
import type { Outcome } from "./transact.ts";
import { type Review, reviewProject, setTrust } from "./trust.ts";

export interface ProjectReview extends Omit<Review, "trust"> {
  /** Changes with anything that trust would cover. */
  digest: string;
  /** More is masked here than `agb trust` masks, so part of what would run may not be shown. */
  hidesMore: boolean;
}

/** The current folder, if it could be a project, and those that have been trusted. */
export function knownProjects({ workspace }: Session): string[] {
  const found = [".", ...trustedProjects(workspace).keys()]
    .map((written) => attempt(() => findProject(workspace.environment, written)));
  return [...new Set(found.filter((dir) => typeof dir === "string"))];
}

export function reviewMasked(session: Session, written: string): ProjectReview {
  const { trust, ...review } = reviewProject(session, written);
  let hidesMore = false;
  const mask = (value: string): string => {
    hidesMore ||= value !== MASK;
    return MASK;
  };
  const servers = review.servers.map((server) => ({
    ...server,
    lines: server.lines.map((line) => hideCredentials(line, mask).replace(/\p{Cf}/gu, spelledOut)),
  }));
  return { ...review, servers, hidesMore, digest: digestOf({ trust, skills: review.skills }) };
}

export function trustReviewed(session: Session, written: string, digest: string): Promise<Outcome> {
  const review = reviewProject(session, written);
  if (digestOf(review) === digest) return setTrust(session, review.project, review.trust);
  const remedy = "Review it again.";
  throw new Failure({ code: "changed", where: review.project, message: "it changed while you reviewed it", remedy });
}

/** An invisible character could reorder or conceal part of a command. */
function spelledOut(character: string): string {
  return `\\u{${character.codePointAt(0)!.toString(16)}}`;
}

function digestOf({ trust, skills }: Pick<Review, "trust" | "skills">): string {
  return sha256(canonical([trust, skills]));
}
