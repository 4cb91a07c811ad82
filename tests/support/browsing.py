"""Reading the catalog's pages in a browser. Playwright is imported on use, so that other tests need none."""

_IS_STILL = """(seen) => {
  seen.frames = scrollY === seen.top ? seen.frames + 1 : 0;
  seen.top = scrollY;
  return seen.frames > 20;
}"""
# A canvas lays the colours over each other, in whatever notation they come.
_CONTRAST = """(element) => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  const luminance = (colours) => {
    for (canvas.fillStyle of ["white", ...colours]) canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const grounds = [];
  for (let at = element; at; at = at.parentElement) grounds.unshift(getComputedStyle(at).backgroundColor);
  const ratio = luminance([...grounds, getComputedStyle(element).color]) / luminance(grounds);
  return Math.max(ratio, 1 / ratio);
}"""
_VIOLATIONS = 'async (selector) => (await axe.run(selector, {resultTypes: ["violations"]})).violations'


def expect(subject):
    from playwright import sync_api

    return sync_api.expect(subject)


def axe_violations(page, selector):
    from axe_playwright_python.sync_playwright import Axe

    # `Axe.run` would also bring back every check that passed, which takes long on a page with many rows.
    page.evaluate(Axe().axe_script)
    return page.evaluate(_VIOLATIONS, selector)


def names(page):
    """The rows that the index shows. The search index loads after the page, so wait for it."""
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    return page.locator(".sc-name").all_text_contents()


def wait_until_still(page):
    """Until the page has not scrolled for longer than the index takes to return to its place."""
    page.wait_for_function(_IS_STILL, arg={"frames": 0})


def contrast(text):
    """As WCAG defines it. Axe gives no verdict on text that lies over the page."""
    return text.evaluate(_CONTRAST)
