// Hiding credentials in text that people still have to read and edit.

import { replaceSuspectWords } from "../model/secrets.ts";

/** Signs of a value, which a word such as "don’t", "C++" or "XMLHttpRequest" lacks. */
const VALUE_LIKE = /^(?=.{6}).*[\d=:@]|^.{16}|^-p./;

/** What stands before a credential or for one, such as `API_KEY:` or `$GITHUB_TOKEN`. */
const LABEL = /^([*_A-Za-z.-]+[:=]\**|\$?[A-Z]+(_[A-Z]+)+[.,]?)$/;

/** Replaces what a diff would mask, except labels, what is merely unusual as a word, and other scripts than Latin. */
export function hideCredentials(text: string, replace: (value: string) => string): string {
  return replaceSuspectWords(text, (word, isNamed) => {
    if (isNamed) return /^(Bearer|\$)$/.test(word) ? word : replace(word);
    return word.replace(/[!-~]+/g, (run) => VALUE_LIKE.test(run) && !LABEL.test(run) ? replace(run) : run);
  });
}

const PLACEHOLDER = /⟦hidden-(\d+)⟧/g;

/** Puts numbered placeholders in place of credentials, and the credentials back wherever those have moved. */
export class Placeholders {
  readonly #values: string[] = [];

  hide(text: string): string {
    // What already looks like a placeholder is hidden too, so that it comes back as it was.
    const pieces = text.split(/(⟦hidden-\d+⟧)/);
    const placeholderOf = (value: string): string =>
      `⟦hidden-${this.#values.indexOf(value) + 1 || this.#values.push(value)}⟧`;
    const hidden = pieces.map((piece, index) =>
      index % 2 ? placeholderOf(piece) : hideCredentials(piece, placeholderOf)
    );
    return hidden.join("");
  }

  reveal(text: string): string {
    return text.replace(PLACEHOLDER, (written, number) => this.#values[number - 1] ?? written);
  }
}
