#!/usr/bin/env node
// Opens an HTML report in headless Chromium and acts on it with real mouse and key events.
//
//   tests/system/browse.js FILE[#FRAGMENT] [ACTION ARGUMENT]...
//   tests/system/browse.js report.html size 1440x1000 scheme dark screenshot report.png
//
// It talks to the browser over a pipe, so it opens no socket. It fails on any error in the page,
// and on any request for something other than the file itself.
'use strict';

const {spawn} = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');
const {pathToFileURL} = require('url');

class Browser {
  constructor() {
    this.home = fs.mkdtempSync(path.join(process.env.BATS_TEST_TMPDIR || os.tmpdir(), 'browse-'));
    this.pending = new Map();
    this.listeners = {};
    this.lastId = 0;
    this.child = spawn('chromium', [
      '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
      '--disable-background-networking', '--disable-component-update', '--hide-scrollbars',
      '--remote-debugging-pipe', `--user-data-dir=${this.home}`,
      ...(process.getuid() === 0 ? ['--no-sandbox'] : []), 'about:blank',
    ], {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
      env: {...process.env, HOME: this.home},
    });

    let log = '';
    let unread = '';
    this.child.stderr.on('data', text => { log += text; });
    this.child.stdio[3].on('error', () => {}); // the exit below reports it
    this.child.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      messages.forEach(message => this.receive(JSON.parse(message)));
    });
    this.exited = new Promise(resolve => this.child.on('close', resolve));
    this.exited.then(() => this.pending.forEach(
      ({reject}) => reject(new Error(`Chromium exited:\n${log}`))));
  }

  receive({id, result, error, method, params}) {
    const call = this.pending.get(id);
    this.pending.delete(id);
    if (call && error) call.reject(new Error(error.message));
    else if (call) call.resolve(result);
    else if (this.listeners[method]) this.listeners[method](params);
  }

  send(method, params = {}) {
    const id = ++this.lastId;
    this.child.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.session})}\0`);
    return new Promise((resolve, reject) => this.pending.set(id, {resolve, reject}));
  }

  async open(url, problems) {
    const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
    this.session = (await this.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
    Object.assign(this.listeners, {
      'Runtime.exceptionThrown': ({exceptionDetails}) =>
        problems.push(exceptionDetails.exception.description),
      'Log.entryAdded': ({entry}) => entry.level === 'error' && problems.push(entry.text),
      'Network.requestWillBeSent': ({request}) =>
        url.startsWith(request.url) || request.url.startsWith('data:') ||
          problems.push(`requested ${request.url}`),
    });
    for (const domain of ['Page', 'Runtime', 'Log', 'Network']) await this.send(`${domain}.enable`);
    await actions.size(this, '1440x1100');
    await this.load(url);
  }

  // By way of an empty page, so that an address that differs only in its fragment is loaded anew.
  async load(url) {
    for (const step of this.url ? ['about:blank', url] : [url]) {
      const loaded = new Promise(resolve => { this.listeners['Page.loadEventFired'] = resolve; });
      const {errorText} = await this.send('Page.navigate', {url: step});
      if (errorText) throw new Error(`${step}: ${errorText}`);
      await loaded;
    }
    this.url = url;
  }

  async evaluate(expression) {
    const {result, exceptionDetails} =
      await this.send('Runtime.evaluate', {expression, returnByValue: true, awaitPromise: true});
    if (exceptionDetails) throw new Error(`${expression}: ${result.description}`);
    return result.value;
  }

  // Scroll and resize listeners run just before a frame.
  settle() {
    return this.evaluate(
      'new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))');
  }

  async close() {
    this.session = undefined;
    this.send('Browser.close').catch(() => {});
    await this.exited;
    fs.rmSync(this.home, {recursive: true, force: true, maxRetries: 5});
  }
}

const keyCodes = {
  Tab: 9, Enter: 13, Escape: 27, PageDown: 34, End: 35, Home: 36,
  ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40,
};

const actions = {
  size(browser, size) {
    const [width, height, deviceScaleFactor = 1] = size.split(/[x@]/).map(Number);
    return browser.send('Emulation.setDeviceMetricsOverride',
      {width, height, deviceScaleFactor, mobile: false});
  },
  // Loads the page again. The expression gives the fragment: location.hash follows a copied link.
  async reopen(browser, expression) {
    await browser.load(browser.url.split('#')[0] + await browser.evaluate(expression));
  },
  scheme: (browser, value) =>
    browser.send('Emulation.setEmulatedMedia', {features: [{name: 'prefers-color-scheme', value}]}),
  click: (browser, selector) => actions['click-at'](browser, `{
    const target = document.querySelector(${JSON.stringify(selector)});
    target.scrollIntoView({block: 'nearest'});
    const box = target.getBoundingClientRect();
    [box.x + box.width / 2, box.y + box.height / 2];
  }`),
  // The expression gives [x, y] in the viewport.
  async 'click-at'(browser, expression) {
    const [x, y] = await browser.evaluate(expression);
    for (const type of ['mouseMoved', 'mousePressed', 'mouseReleased'])
      await browser.send('Input.dispatchMouseEvent', {type, x, y, button: 'left', clickCount: 1});
  },
  async key(browser, key) {
    const text = key === 'Enter' ? '\r' : key in keyCodes ? undefined : key;
    for (const type of ['keyDown', 'keyUp'])
      await browser.send('Input.dispatchKeyEvent',
        {type, key, text, windowsVirtualKeyCode: keyCodes[key]});
  },
  async type(browser, text) {
    for (const character of text) await actions.key(browser, character);
  },
  // One line for each element that matches.
  text: (browser, selector) => actions.print(browser,
    `[...document.querySelectorAll(${JSON.stringify(selector)})]
      .map(node => (node.innerText || node.textContent).replace(/\\s+/g, ' ').trim()).join('\\n')`),
  async print(browser, expression) {
    console.log(await browser.evaluate(expression));
  },
  // The lowest contrast of any text that is shown, by WCAG's formula, and that text.
  contrast: (browser, selector) => actions.print(browser, `{
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const luminance = colour => channels(colour).slice(0, 3).map(value => value / 255)
      .map(value => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
      .reduce((sum, value, i) => sum + value * [0.2126, 0.7152, 0.0722][i], 0.05);
    const ground = node => (channels(getComputedStyle(node).backgroundColor)[3] === 0
      ? ground(node.parentElement) : getComputedStyle(node).backgroundColor);
    const ink = node => (node.placeholder ? getComputedStyle(node, '::placeholder').color
      : getComputedStyle(node)[node.ownerSVGElement ? 'fill' : 'color']);
    [...document.querySelectorAll(${JSON.stringify(selector)})]
      .filter(node => node.getClientRects().length && (node.placeholder ||
        [...node.childNodes].some(child => child.nodeType === 3 && child.data.trim())))
      .map(node => [luminance(ink(node)) / luminance(ground(node)), node.textContent])
      .map(([ratio, text]) => [Math.max(ratio, 1 / ratio), text])
      .sort(([x], [y]) => x - y)[0].join(' ');
  }`),
  async screenshot(browser, file) {
    fs.writeFileSync(file, (await browser.send('Page.captureScreenshot')).data, 'base64');
  },
};

async function main([page, ...steps]) {
  const names = steps.filter((_, i) => i % 2 === 0);
  if (!page || steps.length % 2 || names.some(name => !actions[name]))
    throw new Error(`usage: browse.js FILE [${Object.keys(actions).join('|')} ARGUMENT]...`);
  const [file, fragment] = page.split('#');
  const problems = [];
  const browser = new Browser();
  try {
    await browser.open(pathToFileURL(file).href + (fragment ? `#${fragment}` : ''), problems);
    for (let i = 0; i < steps.length; i += 2) {
      await actions[steps[i]](browser, steps[i + 1]);
      await browser.settle();
    }
  } finally {
    await browser.close();
    problems.forEach(problem => console.error(`in the page: ${problem}`));
  }
  if (problems.length) process.exitCode = 1;
}

main(process.argv.slice(2)).catch(error => {
  console.error(error.message);
  process.exitCode = 1;
});
