export interface PdfPage {
  /** Lines of Courier, from the top. A leading space is drawn as an offset, as typesetters do. */
  lines?: string[]
  /** A JPEG that fills the page, as in a scan. */
  scan?: { jpeg: Buffer; width: number; height: number }
  rotate?: number
  /** Filled-in form fields, one beside each line. Some writers leave it to the viewer to draw the value. */
  fields?: { value: string; drawn: boolean }[]
}

/** A small but complete PDF of US Letter pages. */
export function makePdf(pages: PdfPage[], { encrypted }: { encrypted?: boolean } = {}): Buffer {
  const objects = ['', '', '<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>']
  const add = (body: string): string => `${objects.push(body)} 0 R`
  const stream = (keys: string, data: string): string => add(`<< ${keys} /Length ${data.length} >>\nstream\n${data}\nendstream`)
  const widgets: string[] = []
  const kids = pages.map(({ lines = [], scan, rotate = 0, fields = [] }) => {
    const text = lines.map((line, row) => `BT /F 12 Tf ${72 + 7.2 * line.search(/\S/)} ${720 - 16 * row} Td <${Buffer.from(line.trim()).toString('hex')}> Tj ET`)
    const image = scan && stream(
      `/Subtype /Image /Width ${scan.width} /Height ${scan.height} /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode`,
      scan.jpeg.toString('latin1'),
    )
    const contents = stream('', [image ? 'q 612 0 0 792 0 0 cm /I Do Q' : '', ...text].join('\n'))
    const resources = `<< /Font << /F 3 0 R >> ${image ? `/XObject << /I ${image} >>` : ''} >>`
    const own = fields.map(({ value, drawn }, row) => {
      const look = drawn && stream('/Subtype /Form /BBox [0 0 200 16] /Resources << /Font << /F 3 0 R >> >>', `BT /F 12 Tf 0 4 Td (${value}) Tj ET`)
      const place = `/Rect [130 ${716 - 16 * row} 330 ${732 - 16 * row}]`
      return add(`<< /Type /Annot /Subtype /Widget /FT /Tx /F 4 /T (f${row}) /V (${value}) /DA (/F 12 Tf) ${place} ${look ? `/AP << /N ${look} >>` : ''} >>`)
    })
    widgets.push(...own)
    const annotations = own.length > 0 ? `/Annots [${own.join(' ')}]` : ''
    return add(`<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Rotate ${rotate} /Resources ${resources} /Contents ${contents} ${annotations} >>`)
  })
  const form = `/AcroForm << /Fields [${widgets.join(' ')}] /NeedAppearances true /DR << /Font << /F 3 0 R >> >> >>`
  objects[0] = `<< /Type /Catalog /Pages 2 0 R ${widgets.length > 0 ? form : ''} >>`
  objects[1] = `<< /Type /Pages /Count ${kids.length} /Kids [${kids.join(' ')}] >>`
  const key = `<${'ab'.repeat(32)}>`
  const lock = encrypted ? `/ID [${key} ${key}] /Encrypt ${add(`<< /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`)}` : ''

  let [body, table] = ['%PDF-1.4\n', `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`]
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`
    body += `${index + 1} 0 obj\n${object}\nendobj\n`
  }
  return Buffer.from(`${body}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${lock} >>\nstartxref\n${body.length}\n%%EOF\n`, 'latin1')
}
