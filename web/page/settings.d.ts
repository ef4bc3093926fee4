// `g2048 site` and `g2048 serve` write settings.js, from their flags.

/** Those that get a button. */
export const SIZES: string[];
/** Whether `api/` beside the page leads to `g2048 serve`. */
export const HAS_SERVER: boolean;
/** The keys are those of strings/en.json. */
export const STRINGS: Record<string, string>;
