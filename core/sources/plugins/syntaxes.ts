// The ways in which most agents write a variable inside a string.

import { hasDefault, holdsLiteral, NO_DEFAULTS, readLiteral, spellLiteral } from "../../model/fields.ts";
import type { Syntax } from "../../model/plugin.ts";
import { formatText, parseText, text } from "../../model/server.ts";

/** These agents have no escape for `$`, but they do not look for variables in a default. */
export const UNSET = "AGB_UNSET";

export const literal: Syntax = { spell: spellLiteral, parse: readLiteral };

export const shell: Syntax = {
  spell: (value) =>
    formatText(
      value.map((piece) => typeof piece === "string" ? piece.replace(/\$(?=[\w{])/g, () => `\${${UNSET}:-$}`) : piece),
    ),

  parse(source) {
    const braced = source.replace(/\$\{[^}]*\}|\$([A-Za-z_]\w*)/g, (whole, bare) => bare ? `\${${bare}}` : whole);
    return text(
      ...parseText(braced).map((piece) =>
        typeof piece !== "string" && piece.env === UNSET ? piece.default ?? "" : piece
      ),
    );
  },
};

const OWN_VARIABLE = /\$\{/;

export const editor: Syntax = {
  spell(value) {
    if (holdsLiteral(value, OWN_VARIABLE)) {
      return { unsupported: "it holds a literal ${…}, which would be read as a variable" };
    }
    if (hasDefault(value)) return NO_DEFAULTS;
    return value.map((piece) => typeof piece === "string" ? piece : `\${env:${piece.env}}`).join("");
  },

  parse(source) {
    const value = parseText(source, /\$\{env:([A-Za-z_]\w*)\}/g);
    return holdsLiteral(value, OWN_VARIABLE)
      ? { unsupported: "it uses a ${…} that only this agent can fill in" }
      : value;
  },
};
