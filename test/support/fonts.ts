import { GlobalFonts } from '@napi-rs/canvas'

/** For `skipIf`, on tests that draw text. They are in Debian's fonts-dejavu-core and fonts-noto-cjk, which `.ci/run` installs. */
export function lacksFonts(): boolean {
  // Of a collection's faces, the canvas lists only the first.
  const missing = ['DejaVu Sans', 'DejaVu Sans Mono', 'Noto Sans CJK JP'].filter(family => !GlobalFonts.has(family))
  if (missing.length > 0 && process.env.REQUIRE_PROGRAMS) throw new Error(`fonts not installed: ${missing.join(', ')}`)
  return missing.length > 0
}
