/** What is running agb: its own executable, or the Deno runtime with the bundle or `main.ts`. */
export interface Program {
  executable: string;
  script?: string;
}
