import type { Browser, Page } from 'playwright-core';
import { findChromium, launchBrowser, openTab, seriousFindings } from './browser.ts';
import { startShop } from './fixture.ts';

/** Skipped where there is no browser, except in CI. */
export const describeInBrowser = findChromium() || process.env.CI ? describe : describe.skip;

const RECORD_TOASTS = `window.toasts = new Set();
  new MutationObserver(() => toasts.add(document.querySelector('.toasts')?.textContent))
    .observe(document, { subtree: true, childList: true, characterData: true });`;

/** A person at the console, who finds things by their labels and roles. Each test must leave no fault behind. */
export class Visitor {
  page: Page;
  shop: Awaited<ReturnType<typeof startShop>>;

  constructor(engineOptions = {}) {
    let browser: Browser;
    let faults: string[];
    beforeAll(async () => {
      [this.shop, browser] = await Promise.all([startShop(engineOptions), launchBrowser()]);
      ({ page: this.page, faults } = await openTab(browser, this.shop.running.singleUseUrl()));
      await this.page.addInitScript(RECORD_TOASTS);
      await this.page.getByRole('heading', { level: 1 }).waitFor();
    });
    afterEach(() => expect(faults.splice(0)).toEqual([]));
    afterAll(() => Promise.all([browser?.close(), this.shop?.close()]));
  }

  /** An open dialog takes all input. */
  get #reach() {
    return this.page.locator('body:not(:has(dialog[open])), dialog[open]');
  }

  field(label: string) {
    return this.#reach
      .getByLabel(label, { exact: true })
      .and(this.page.locator('input, select, textarea, .cm-content'));
  }

  async fill(values: Record<string, string>) {
    for (const [label, text] of Object.entries(values)) await this.field(label).fill(text);
  }

  async choose(values: Record<string, string>) {
    for (const [label, text] of Object.entries(values)) await this.field(label).selectOption({ label: text });
  }

  press(name: string) {
    return this.#reach.getByRole('button', { name, exact: true }).first().click();
  }

  follow(name: string, within = 'main') {
    return this.page.locator(within).getByRole('link', { name, exact: true }).first().click();
  }

  visit(path: string) {
    return this.page.goto(new URL(path, this.shop.running.url).href);
  }

  sees(text: string | RegExp) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** A toast goes away by itself, so this asks what has been shown since the last `visit`. */
  isTold(text: string) {
    return this.page.waitForFunction((wanted) => window.toasts.has(wanted), text);
  }

  async write(label: string, text: string) {
    await this.field(label).press('ControlOrMeta+a');
    await this.page.keyboard.insertText(text);
  }

  async audit() {
    expect(await seriousFindings(this.page)).toEqual([]);
  }
}
