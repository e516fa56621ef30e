// Finds the era that a server speaks, with one process and, if the first guess is right, one round trip.

import { within } from "../../host/timing.ts";
import { isObject, type JsonObject } from "../../model/json.ts";
import { Failure } from "../../model/problem.ts";
import { CODE, failed, objectOf } from "../protocol/messages.ts";
import { BRIDGE_INFO, type Era, LEGACY_VERSIONS, META, MODERN_VERSION } from "../protocol/revisions.ts";
import type { Identity } from "../protocol/service.ts";
import type { Answer, Connection } from "./connection.ts";

/** Some legacy servers say nothing to a method that they do not know. */
const SILENCE_MS = 5000;
const WRONG_ERA: number[] = [CODE.noMethod, CODE.unsupportedVersion];

/** Tries `first`, then the other era, and leaves the connection in the one that worked. It throws a `Failure`. */
export async function shakeHands(name: string, connection: Connection, first: Era): Promise<Identity> {
  const { result, error, fault } = await (first === "modern" ? modernFirst : legacyFirst)(connection);
  if (error) {
    throw new Failure({ code: "no-handshake", message: fault ? error.message : `"${name}" refuses: ${error.message}` });
  }
  const info = objectOf(result._meta)[META.serverInfo] ?? result.serverInfo;
  return {
    info: isObject(info) ? info : { name, version: "unknown" },
    capabilities: objectOf(result.capabilities),
    instructions: typeof result.instructions === "string" ? result.instructions : undefined,
  };
}

/** Whether the server is there, and may only have minded the era. */
function isRefusal({ error, fault }: Answer): boolean {
  return error !== undefined && (!fault || fault === "refused");
}

async function legacyFirst(connection: Connection): Promise<Answer> {
  const legacy = await initialize(connection);
  if (!isRefusal(legacy)) return legacy;
  const modern = await discover(connection);
  return modern.result ? modern : legacy;
}

async function modernFirst(connection: Connection): Promise<Answer> {
  const discovery = discover(connection);
  const modern = await within(SILENCE_MS, discovery);
  if (modern && !isRefusal(modern)) return modern;
  const legacy = await initialize(connection);
  if (!legacy.error || !isRefusal(legacy) || (modern && !WRONG_ERA.includes(legacy.error.code))) return legacy;
  // It may be a modern server that was slow to start.
  connection.era = "modern";
  return discovery;
}

async function initialize(connection: Connection): Promise<Answer> {
  connection.era = "legacy";
  const { era, version, capabilities, info } = connection.client;
  const answer = await connection.request("initialize", {
    protocolVersion: era === "legacy" ? version : LEGACY_VERSIONS[0],
    capabilities,
    clientInfo: info ?? BRIDGE_INFO,
  });
  if (answer.error) return answer;
  const agreed = answer.result.protocolVersion;
  if (typeof agreed === "string") connection.channel.setVersion?.(agreed);
  // Over HTTP, a request could otherwise overtake this.
  await connection.channel.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  return answer;
}

async function discover(connection: Connection): Promise<Answer> {
  connection.era = "modern";
  const ask = (): Promise<Answer> => connection.request("server/discover");
  let answer = await ask();
  // A server that refuses the version, yet lists it, is to be asked once more.
  if (answer.error?.code === CODE.unsupportedVersion && offers(objectOf(answer.error.data), "supported")) {
    answer = await ask();
  }
  return answer.error || offers(answer.result, "supportedVersions")
    ? answer
    : failed(CODE.unsupportedVersion, `it does not speak revision ${MODERN_VERSION}`);
}

function offers(fields: JsonObject, key: string): boolean {
  const versions = fields[key];
  return Array.isArray(versions) && versions.includes(MODERN_VERSION);
}
