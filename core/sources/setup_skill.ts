// The skill that comes with agb. It is a module so that the bundle and the executable hold it.

/** Backticks are written as ´ here, to keep the text readable. */
export const SETUP_SKILL: string = `---
name: agentbridge
description: Configures AgentBridge (agb), which gives coding agents and accounts the same MCP servers, skills, instructions and memory. Use when the user wants to add, share, remove or sync any of these across agents, or to settle an agb conflict.
---

# Configuring AgentBridge

Change agb's manifest and let agb write the agents' files. Never edit those files yourself.

Never put a credential in a file or on a command line, and never ask the user for one. Refer to a variable by name, with
´bearerTokenEnv´, ´envVars´ or ´\${NAME}´, and tell the user which variable to set.

## 1. Look

´´´sh
agb list --json
´´´

Read the manifest too: ´$AGB_CONFIG´, else ´agentbridge/config.json´ under ´$XDG_CONFIG_HOME´ or ´~/.config´. If there is
none, show the user what the first of these would gather, and run the second when they agree:

´´´sh
agb init --dry-run --json
agb init --yes --json
´´´

## 2. Edit

Change only what was asked for, and keep the manifest's comments and layout. The targets are ´cc´ (Claude Code), ´cx´
(Codex), ´oc´ (OpenCode), ´ag´ (Antigravity), ´pi´ (Pi) and the names under ´accounts´. A profile under ´setup.profiles´
takes keys like these:

´´´json
{
  "targets": ["cc", "cx"],
  "mcps": {
    "docs": { "transport": "http", "url": "https://docs.example.com/mcp", "bearerTokenEnv": "DOCS_TOKEN" },
    "tickets": { "transport": "stdio", "command": "npx", "args": ["-y", "tickets-mcp"], "envVars": ["TICKETS_TOKEN"] }
  },
  "skills": { "review": { "path": "~/skills/review" } },
  "overrides": { "cx": { "mcps": { "tickets": { "enabled": false } } } }
}
´´´

With several profiles, add ´--profile´ and its name to each command. To remove an item, set ´"enabled": false´ on it.

## 3. Plan

´´´sh
agb plan --json
´´´

This writes nothing. Correct whatever is in ´errors´, pass ´warnings´ on, and read the ´status´ of each row in ´changes´:

| Status | What to do |
| --- | --- |
| ´add´, ´update´, ´remove´, ´pull´ | Pending. Ask the user about any that they did not request. |
| ´unchanged´, ´equivalent´, ´shared´, ´disabled´ | Nothing. |
| ´unsupported´, ´held´, ´orphaned´ | Tell the user its ´reason´. |
| ´conflict´ | Stop. Show its ´reason´, and ask the user which side to keep. Never choose for them. |

Settle a conflict with the row's name, keeping either agb's version or that target's. Then plan again.

´´´sh
agb resolve docs --keep library --json
agb resolve tickets --keep cc --json
´´´

Use ´--allow-literal´, ´--prune´, ´--force´ and ´--skip-conflicts´ only when the user asks for them.

## 4. Sync and check

´´´sh
agb sync --json
agb sync --check --json
´´´

The check exits with 0 when all is in place, 1 when changes are pending, and 2 for a conflict or an error. Report what
changed, and that running agents may need a restart.

Then look for what an agent would still ignore, such as an unset variable or a skill that it cannot load. Do the same
when the user says that something is missing in an agent.

´´´sh
agb doctor --json
´´´

It changes nothing, and exits with 1 when a check fails. Pass on the ´message´ and ´remedy´ of each row in ´findings´.
Add ´--live´, which starts every server, only when the user agrees.

## Also

Take back the last sync, which leaves your edit to the manifest in place:

´´´sh
agb undo --json
´´´

Add a skill from a folder or repository that the user named, and see where skills came from:

´´´sh
agb skill add owner/repo --skill changelog --json
agb skill list --json
´´´

Every command and flag:

´´´sh
agb --help
´´´
`.replaceAll("´", "`");
