// Terminals draw box characters themselves, so that they join up at any line height.
import type { Box } from '../../src/page.ts'
import type { Sheet } from './sheet.ts'
import type { Colour } from './theme.ts'

/** The characters that reach left, right, up and down. */
const ARMS = ['─┐┘┤┬┴┼╮╯', '─┌└├┬┴┼╭╰', '│└┘├┤┴┼╰╯', '│┌┐├┤┬┼╭╮'] as const

export const BOX_CHARACTER = /[─│┌┐└┘├┤┬┴┼╭╮╰╯]/

export function drawBoxCharacter(sheet: Sheet, character: string, cell: Box, thickness: number, colour: Colour): void {
  const [x, y] = [Math.round(cell.x + (cell.width - thickness) / 2), Math.round(cell.y + (cell.height - thickness) / 2)]
  const [left, right, up, down] = ARMS.map(characters => characters.includes(character))
  if (left) sheet.fill({ x: cell.x, y, width: x + thickness - cell.x, height: thickness }, colour)
  if (right) sheet.fill({ x, y, width: cell.x + cell.width - x + 0.5, height: thickness }, colour)
  if (up) sheet.fill({ x, y: cell.y, width: thickness, height: y + thickness - cell.y }, colour)
  if (down) sheet.fill({ x, y, width: thickness, height: cell.y + cell.height - y }, colour)
  if (character !== '─') sheet.decoys.push(cell)
  sheet.space()
}
