/**
 * Raise this when redaction removes something else than before, and apply the change only from that version on.
 * Each stored body and baseline names its version, and a new page is also redacted by that one to be compared with it.
 */
export const REDACTION_VERSION = 2

/** That of a baseline which names none. */
export const FIRST_REDACTION_VERSION = 1
