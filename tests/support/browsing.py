"""Reading the catalog's pages in a browser."""

from playwright.sync_api import expect


def names(page):
    """The rows that the index shows. The search index loads after the page, so wait for it."""
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    return page.locator(".sc-name").all_text_contents()
