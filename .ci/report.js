// Tries the pages that `.ci/report` has made in the current folder, as a user would.
const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, describe, it } = require("node:test");
const { chromium } = require("playwright-core");

const report = JSON.parse(fs.readFileSync("base.json"));
const count = report.standings.length;
const devices = {
  desktop: { viewport: { width: 1366, height: 860 } },
  phone: { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
};

for (const [device, options] of Object.entries(devices)) {
  describe(device, () => {
    let browser, page;
    const errors = [];
    const load = (name) => page.goto("about:blank").then(() => page.goto(`file://${path.resolve(name)}.html`));
    const shown = (selector) => page.locator(selector).filter({ visible: true });
    const texts = (selector) => shown(selector).allInnerTexts();
    const press = (locator) => (options.hasTouch ? locator.tap() : locator.click());
    const picture = (name, fullPage = false) => page.screenshot({ path: `${name}-${device}.png`, fullPage });
    const rank = (name) => report.standings.findIndex((standing) => standing.name === name);
    const cell = (row, column) => page.locator("#map tbody tr").nth(rank(row)).locator("td").nth(rank(column));
    const isOnTop = (locator) =>
      locator.evaluate((part) => {
        const { left, top, width, height } = part.getBoundingClientRect();
        return part.contains(document.elementFromPoint(left + width / 2, top + height / 2));
      });

    before(async () => {
      browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
      page = await browser.newPage(options);
      page.on("pageerror", (error) => errors.push(error));
    });
    after(() => browser.close());

    it("fits each page in the window, with no other file", async () => {
      for (const name of ["base", "long", "sweep", "tune", "two"]) {
        await load(name);
        await picture(name);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), options.viewport.width, name);
        assert.equal(await page.locator("[src], link").count(), 0);
        assert.ok(fs.statSync(`${name}.html`).size < 1e6);
      }
    });

    it("shows each standing with its interval, and sorts them", async () => {
      await load("base");
      assert.equal(await shown("#standings tbody .interval").count(), count);
      assert.ok(await page.locator("#standings .scroll").evaluate((box) => box.scrollWidth <= box.clientWidth));
      assert.match(await page.innerText("#findings"), /First place is within luck[^]*use --strategy expert/);
      await press(page.getByRole("button", { name: "Picked" }));
      const picked = report.standings.reduce((most, one) => (one.pick_rate > most.pick_rate ? one : most));
      assert.equal((await texts("#standings tbody a"))[0], picked.name);
      await picture("standings");
      await press(page.getByRole("button", { name: "Name" }));
      await press(page.getByRole("button", { name: "Name" }));
      assert.equal((await texts("#standings tbody a"))[0], "Zig");
    });

    it("has cells whose figures match their mirror images", async () => {
      const rows = await page.$$eval("#map tbody tr", (rows) => rows.map((row) => [...row.cells].slice(1).map((cell) => cell.textContent)));
      const figure = (label) => ({ "<1": 0.5, ">99": 99.5 })[label] ?? Number(label);
      for (const { names, win_rate } of report.matchups) {
        const [one, two] = names.map(rank);
        assert.equal(figure(rows[one][two]) + figure(rows[two][one]), 100);
        assert.equal(rows[one][two] === "100", win_rate === 1);
      }
    });

    it("shows why a match-up is lopsided, with a command that repeats its battle", async () => {
      await press(cell("Scheme", "Go"));
      assert.match(await shown("#why").innerText(), /Scheme against Go[^]*Scheme wins 0\.0%/);
      assert.match((await texts(".moves tr")).join(), /recursion[^]*goroutines/);
      await picture("why");
      const command = (await page.innerText("#why code")).replace("codemon", '"$CODEMON"');
      const battle = JSON.parse(execSync(`${command} --format json`));
      const [turn, , ...health] = await texts(".turns tr:last-child td");
      const left = ["Scheme", "Go"].map((name) => battle.monsters.find((monster) => monster.name === name).hp);
      assert.deepEqual([turn, ...health].map(parseFloat), [battle.turns, ...left]);
      await page.goBack();
      await page.locator("#why").waitFor({ state: "hidden" });
    });

    it("is worked by the keyboard, with the map's names in view", async () => {
      await load("base");
      await page.locator("#standings tbody a").last().focus();
      await page.keyboard.press("Tab");
      for (const key of ["ArrowRight", "ArrowDown"]) for (let step = 0; step < count; step++) await page.keyboard.press(key);
      const [row, column] = report.standings.slice(-2).map((standing) => standing.name);
      assert.ok((await shown("#tip").innerText()).startsWith(`${row} against ${column}: `));
      await picture("map");
      assert.equal(await shown("#map .lit").count(), 2);
      for (const part of await shown("#map .lit, #map td:focus").all()) assert.ok(await isOnTop(part));
      await page.keyboard.press("Enter");
      assert.equal(await shown("#why h2").innerText(), `${row} against ${column}`);
      await page.keyboard.press("Escape");
      await page.waitForURL((address) => !address.hash);
      assert.equal(await page.locator("#map td:focus").count(), 1);
    });

    it("lists every hopeless match-up, each of which opens", async () => {
      await press(page.locator("summary"));
      assert.equal(await shown("#findings li").count(), report.matchups.filter((pair) => pair.hopeless_for).length);
      await press(page.locator("#findings li a").last());
      await shown(".turns").waitFor();
      await press(page.getByRole("button", { name: "Close" }));
      await page.waitForURL((address) => !address.hash);
    });

    it("filters the cards, and keeps the links and the filter", async () => {
      await page.fill("#filter", "Immutable");
      assert.deepEqual(await texts("article .name"), ["Scheme"]);
      await page.fill("#filter", "C");
      assert.deepEqual(await texts("article .name"), ["C"]);
      await press(page.locator("#standings").getByRole("link", { name: "Lua" }));
      assert.ok(await isOnTop(page.locator("article:target .name")));
      await picture("cards");
      await page.goto("about:blank");
      await page.goBack();
      await page.goBack();
      assert.deepEqual([await page.inputValue("#filter"), await texts("article .name")], ["C", ["C"]]);
    });

    it("keeps names as text, tells long ones apart, and explains its words", async () => {
      await load("base");
      assert.ok((await texts("h3")).some((heading) => heading.includes("<img src=x")));
      assert.match(await page.innerText("#terms"), /Speed score[^]*Strategy: cycle\s+\w+/);
      await load("long");
      assert.equal(new Set(await texts("#map tbody th")).size, 3);
      assert.match((await texts("#standings button")).join(), /Under cycle.*Under random/);
    });

    it("shows a battle of teams round by round", async () => {
      await load("teams");
      await press(page.locator("#map td[aria-label]").first());
      await shown(".turns").waitFor();
      await picture("teams");
      assert.match((await texts(".moves tr")).join(), /\w+: \w+/);
      assert.match(await page.innerText(".turns tr:last-child"), /wins!/);
    });

    it("draws a rising curve with a dot for each value", async () => {
      await load("sweep");
      const dots = await page.locator(".chart").first().locator(".dot").evaluateAll((dots) => dots.map((dot) => dot.getBoundingClientRect().toJSON()));
      assert.equal(dots.length, 13);
      assert.ok(dots[12].x > dots[0].x + 200 && dots[12].y < dots[0].y - 150);
      await load("tune");
      assert.deepEqual(await page.locator(".chart").first().locator("b").allInnerTexts(), ["now", "best"]);
    });

    it("has met no error in a script", () => assert.deepEqual(errors, []));
  });
}
