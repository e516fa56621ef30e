import type { UpstreamConfig } from "../model/bridge.ts";
import { noMethod, objectOf } from "./protocol/messages.ts";
import { listChanged, LISTS } from "./protocol/revisions.ts";
import type { Service } from "./protocol/service.ts";
import type { UpstreamContext } from "./upstream/dial.ts";
import { Upstream } from "./upstream/upstream.ts";

/** One server as it is, with everything that it offers, less the tools that the config leaves out. */
export function createProxy(context: UpstreamContext, config: UpstreamConfig): Service {
  const { audience } = context;
  const upstream = new Upstream(context, config, {
    onChange: (method, params) => audience.announce(method, params),
    onConnected({ identity: { capabilities } }, isAgain): void {
      // A server that was restarted may have other things to offer.
      const lists = isAgain ? LISTS.filter((list) => objectOf(capabilities[list]).listChanged) : [];
      for (const list of lists) audience.announce(listChanged(list));
    },
  });
  return {
    async describe(client) {
      const { identity } = await upstream.connect(client);
      const { tasks: _, ...capabilities } = identity.capabilities;
      return audience.isShared ? { ...identity, capabilities } : identity;
    },
    handle(call): void {
      // To the server, all clients are one, so each would see the others' tasks.
      if (audience.isShared && call.method === "tasks/list") call.reply(noMethod(call.method));
      else upstream.forward(call);
    },
    hear: (method, params) => upstream.tell(method, params),
    watch: (uri, client) => upstream.watch(uri, client),
    unwatch: (uri) => upstream.unwatch(uri),
    close: () => upstream.close(),
  };
}
