/** The labels in a field where they are separated by commas or semicolons. */
export function labelsIn(text: string): string[] {
  return [...new Set(text.split(/[,;]/).map((label) => label.trim()))].filter(Boolean);
}
