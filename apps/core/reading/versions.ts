/** Raise this when redaction removes something else than before. Each stored body names its version. */
export const REDACTION_VERSION = 1
