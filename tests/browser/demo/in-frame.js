// The main journey, as a script for a page that has the site in a frame. It serves browsers that have no driver.

/** Runs in that page, so it uses nothing from outside itself. */
async function walk(csv) {
  const frame = document.querySelector("iframe");
  const all = (selector) => [...frame.contentDocument.querySelectorAll(selector)];
  async function find(selector, text = "") {
    for (;;) {
      if (all("[role=alert]").length > 0) throw new Error(all("[role=alert]")[0].textContent);
      const found = all(selector).find((element) => element.textContent.trim().startsWith(text));
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
  async function set(label, change) {
    const field = Object.assign((await find("label", label)).control, change);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    await new Promise((resolve) => setTimeout(resolve));
  }
  const press = async (text) => (await find("button:enabled", text)).click();

  const transfer = new DataTransfer();
  transfer.items.add(new File([csv], "visits.csv"));
  await set("Open a file", { files: transfer.files });
  await find(".note", "Some have the same “customerId”");
  await set("Do several rows belong together?", { value: "customerId" });
  await set("Which outcome are you looking for?", { value: "churned" });
  await press("Train");
  const loss = (await find(".figures > div", "Log loss")).querySelector(".value").textContent;
  await find(".chart svg");

  await new Promise((resolve) => {
    frame.onload = resolve;
    frame.contentWindow.location.reload();
  });
  await press("What if");
  await set("age", { value: "33" });
  await set("spend", { value: "12" });
  await find(".bars .label", "spend 12");
  const chance = (await find(".bars li", "churned")).lastChild.textContent;

  await press("Take it away");
  const link = new Promise((resolve) => {
    frame.contentWindow.HTMLAnchorElement.prototype.click = function () {
      resolve(this.href);
    };
  });
  await press("Download the model");
  const file = new Uint8Array(await (await fetch(await link)).arrayBuffer());
  return { loss, chance, file: Array.from(file), isolated: frame.contentWindow.crossOriginIsolated };
}

export const walkingPage = (csv) => `<!doctype html>
<iframe src="dist/" width="1200" height="900"></iframe>
<script>
  onload = async () => {
    const outcome = await (${walk})(${JSON.stringify(csv)}).catch((error) => ({ error: String(error) }));
    fetch("outcome", { method: "POST", body: JSON.stringify(outcome) });
  };
</script>`;
