import { createCanvas } from '@napi-rs/canvas'
import { flatten } from '../../src/image/flatten.ts'

/** With the system's fonts, so a test that calls this is skipped if `lacksFonts()`. */
export function drawText(
  lines,
  { size = 18, font = 'DejaVu Sans', ink = '#222', paper = '#fff', margin = 16, spacing = 1.6 } = {},
) {
  const style = `${size}px "${font}", "Noto Sans CJK SC"`
  const ruler = createCanvas(1, 1).getContext('2d')
  ruler.font = style
  const width = Math.ceil(Math.max(...lines.map(line => ruler.measureText(line).width))) + 2 * margin
  const height = Math.ceil(lines.length * size * spacing) + 2 * margin
  const context = createCanvas(width, height).getContext('2d')
  context.fillStyle = paper
  context.fillRect(0, 0, width, height)
  Object.assign(context, { font: style, fillStyle: ink, textBaseline: 'middle' })
  for (const [i, line] of lines.entries()) context.fillText(line, margin, margin + (i + 0.5) * size * spacing)
  return flatten(new Uint8Array(context.getImageData(0, 0, width, height).data), width, height)
}

export const OTHER_SCRIPTS = {
  Russian: ['Не удалось подключиться к серверу', 'Проверьте настройки сети и повторите попытку', 'Отмена'],
  Korean: ['서버에 연결할 수 없습니다', '네트워크 설정을 확인한 후 다시 시도하세요', '취소'],
  Japanese: ['サーバーに接続できませんでした', 'ネットワークの設定を確認してから、もう一度お試しください', 'キャンセル'],
  Arabic: ['تعذر الاتصال بالخادم', 'تحقق من إعدادات الشبكة وحاول مرة أخرى', 'إلغاء الأمر'],
}
