/** Draws a text with its baseline at a place, in points from the page's lower left corner. */
export function at(x, y, text) {
  return `BT /F1 12 Tf ${x} ${y} Td (${text}) Tj ET\n`
}

const HELVETICA = '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>'

/** A PDF with a page for each content stream. It has no table of offsets, so its reader searches for the objects. */
export function pdfOf(contents, { font = HELVETICA, filter = '', annotations = '', trailer = '' } = {}) {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${contents.length}/Kids[${contents.map((_, page) => `${4 + 2 * page} 0 R`).join(' ')}]>>`,
    font,
    ...contents.flatMap((content, page) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents ${5 + 2 * page} 0 R` +
        `/Resources<</Font<</F1 3 0 R>>>>/Annots[${annotations}]>>`,
      `<</Length ${content.length}${filter}>>\nstream\n${content.toString('latin1')}\nendstream`,
    ]),
  ]
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('')
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R${trailer}>>\n%%EOF\n`, 'latin1')
}
