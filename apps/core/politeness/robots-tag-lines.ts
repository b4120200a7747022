/**
 * Stands between the lines of a repeated `X-Robots-Tag`, since a crawler's name holds only within its own line.
 * It is an empty list element, which other readers ignore (RFC 9110 §5.6.1). So the joined value is still a
 * valid header, and can be stored or given to a browser as it is.
 */
export const ROBOTS_TAG_LINE_BREAK = ', , '
