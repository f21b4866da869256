import type { Address } from "./address.js";
import { element, type Content } from "./element.js";

/** Shows another address without loading the page again. */
export function navigate(href: string): void {
  history.pushState(null, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Calls `show` now, and whenever a link, a control or the back button changes the address. */
export function followAddress(show: () => void): void {
  addEventListener("popstate", show);
  addEventListener("click", (event) => {
    const href = (event.target as Element).closest("a")?.getAttribute("href");
    if (!href?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
    scrollTo(0, 0);
  });
  show();
}

export function nextLink(address: Address, after: string | null | undefined | false): Content {
  return after && element("a", { className: "next", href: address.with({ after }) }, "Next page →");
}
