import { readFileSync } from 'node:fs'
import { chromium } from 'playwright-core'
import { expect, it, onTestFinished } from 'vitest'
import { packageFile } from '../../src/package.ts'
import { findProgram, lacks } from '../support/programs.ts'
import { dsh, useHost, withDsh } from './chat.ts'
import { blocksOf, mediaOf } from './model.ts'

withDsh()

it.skipIf(lacks('chromium'))('an image pasted into the web page keeps its thumbnail, and the model gets its text', async () => {
  await useHost()
  await dsh.rpc('workspace.create', { path: dsh.workspace })
  const browser = await chromium.launch({ executablePath: findProgram('chromium'), args: ['--disable-quic', '--disable-gpu'] })
  onTestFinished(() => browser.close())
  const page = await browser.newPage({ viewport: { width: 1100, height: 620 }, locale: 'en-US' })
  page.setDefaultTimeout(90_000)
  await page.goto(dsh.url)
  await page.getByRole('button', { name: 'Continue' }).click()

  const composer = page.getByRole('textbox', { name: 'Describe what you want to build' })
  await composer.fill('Why is the average wrong?')
  await composer.evaluate((element, bytes) => {
    const clipboardData = new DataTransfer()
    clipboardData.items.add(new File([Uint8Array.from(bytes)], 'Screenshot.png', { type: 'image/png' }))
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
  }, [...readFileSync(packageFile('docs/sample.png'))])
  await page.locator('img[alt*="Screenshot.png"]').waitFor()
  const answer = 'This is the stand-in model. It cannot see images, and it received the code as text.'
  dsh.model.replies.push({ text: answer })
  await page.getByRole('button', { name: 'Send message' }).click()
  await page.getByText(answer).waitFor()

  const { body } = dsh.model.requests.find(({ kind }) => kind === 'agent')
  expect([mediaOf(body), blocksOf(body)]).toEqual([[], [expect.stringContaining('def average(scores):')]])
  const thumbnail = page.locator('img[alt*="Screenshot.png"]')
  await expect.poll(() => thumbnail.evaluate(image => image.naturalWidth), { timeout: 30_000 }).toBe(760)
  expect(await thumbnail.isVisible()).toBe(true)
  expect(await page.locator('body').innerText()).not.toContain('image_ocr')
  // How the README's picture is made: SAVE_SCREENSHOT=docs/chat.png npm test -- browser
  if (process.env.SAVE_SCREENSHOT) await page.screenshot({ path: process.env.SAVE_SCREENSHOT })
})
