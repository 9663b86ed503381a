/** The tags in which Gemini CLI appends a hook's advice to a result or a prompt. Our OpenCode plugin does the same. */
const [OPEN, CLOSE] = ["<hook_context>", "</hook_context>"];

export const withAdvice = (text: string, advice: string): string => `${text}\n\n${OPEN}${advice}${CLOSE}`;

/** A text without the advice that hooks appended, which would hide an exit code and make equal outputs differ. */
export function withoutAdvice(whole: string): string {
  let text = whole;
  while (text.trimEnd().endsWith(CLOSE) && text.includes(OPEN)) {
    text = text.slice(0, text.lastIndexOf(OPEN)).replace(/\n\n?$/, "");
  }
  return text;
}

/** Gemini CLI passes a hook's send-back on as a prompt, so ours begins with these words. */
export const HOOK_FEEDBACK = "Hook feedback:\n";

/** What a person typed, of a prompt in Gemini CLI. */
export const typedPrompt = (text: string): string =>
  text.startsWith(HOOK_FEEDBACK) ? "" : withoutAdvice(text).trimEnd();
