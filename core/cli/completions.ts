// Each shell's script only passes the words typed so far to `agb completions`, so all complete alike.

import { COMMANDS } from "./commands.ts";
import { GLOBAL_FLAGS } from "./flags.ts";
import { commandNamedBy, flagWritten, plainWords } from "./parse.ts";

/** No candidates means that the shell should offer files. */
export const SCRIPTS: Readonly<Record<string, string>> = {
  bash: `_agb() {
  local IFS=$'\\n' word
  COMPREPLY=()
  while read -r word; do
    [ -n "$word" ] && COMPREPLY+=("$(printf %q "$word")")
  done < <(agb completions bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _agb agb`,
  zsh: `#compdef agb
_agb() {
  local -a found
  found=(\${(f)"$(agb completions zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _agb ]]; then _agb; else compdef _agb agb; fi`,
  fish: `function __agb_complete
  set -l current (commandline -ct)
  set -l found (agb completions fish -- (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$current"; end
end
complete -c agb -f -a '(__agb_complete)'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName agb -ScriptBlock {
  param($current, $ast, $cursor)
  $words = @($ast.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  # Windows PowerShell drops an empty argument, so a space stands for it.
  agb completions powershell '--' @words $(if ($current) { $current } else { ' ' }) 2>$null | ForEach-Object {
    if ($_ -match '^[\\w.:/-]+$') { $_ } else { "'" + $_.Replace("'", "''") + "'" }
  }
}`,
};

export interface Names {
  profiles: string[];
  targets: string[];
}

/** What the last of `words` could become. `names` is asked only when a profile or target is due. */
export function complete(words: string[], names: () => Names): string[] {
  const current = words.at(-1)?.trim() ?? "";
  const typed = words.slice(0, -1);
  const plain = plainWords(typed);
  const command = commandNamedBy(plain);

  /** A value's name in the help is either a kind, such as TARGET, or the choices themselves. */
  function valuesFor(placeholder: string): string[] {
    return placeholder.split("|").flatMap((part) => {
      if (part === "PROFILE" || part === "TARGET") return names()[part === "PROFILE" ? "profiles" : "targets"];
      return part === "SHELL" ? Object.keys(SCRIPTS) : /^[a-z]+$/.test(part) ? [part] : [];
    });
  }

  function candidates(): string[] {
    if (typed.includes("--")) return [];
    const awaited = flagWritten(typed.at(-1))?.value;
    if (awaited) return valuesFor(awaited);
    if (current.startsWith("-")) return [...command?.flags ?? ["version"], ...GLOBAL_FLAGS].map((flag) => `--${flag}`);
    if (command) return valuesFor(command.takes?.split(" ")[plain.length - command.name.split(" ").length] ?? "");
    const begun = COMMANDS.map(({ name }) => name.split(" ")).filter((name) =>
      plain.every((word, index) => name[index] === word)
    );
    return begun.map((name) => name[plain.length]);
  }
  return [...new Set(candidates())].filter((word) => word.startsWith(current) && !/[\r\n]/.test(word));
}
