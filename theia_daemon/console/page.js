"use strict";
// Titles and labels come from other programs, so they only ever become text nodes.

const SCREEN_EVERY_MS = 500;
const STATE_EVERY_MS = 1000;
const byId = (id) => document.getElementById(id);
const drawn = new Map();
const problems = new Map();
let desktop = null;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function row(title, detail, ...rest) {
  return element("li", "", element("span", "", title, element("small", "", detail)), ...rest);
}

// Rebuilding an unchanged list would swallow a click on one of its buttons.
function fill(id, items, draw) {
  const content = JSON.stringify(items);
  if (drawn.get(id) !== content) byId(id).replaceChildren(...items.map(draw));
  drawn.set(id, content);
}

async function call(path, body, token = sessionStorage.token) {
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}` },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error("The daemon does not answer.");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    sessionStorage.removeItem("token");
    throw new Error("This page's access has ended. Run `theia console` again.");
  }
  const problem = await response.json();
  throw new Error(`${problem.detail} ${problem.remedy}`);
}

const json = async (...request) => (await call(...request)).json();

async function attempt(name, work) {
  try {
    await work();
    problems.delete(name);
  } catch (error) {
    problems.set(name, error.message);
  }
  byId("problem").textContent = [...new Set(problems.values())].join(" ");
  byId("problem").hidden = !problems.size;
}

async function repeat(work, pauseMs) {
  while (sessionStorage.token) {
    if (!document.hidden) await attempt(work.name, work);
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
}

async function showScreen() {
  const response = await call("/capture?scope=virtual_desktop&format=jpeg&max_side=1600&keep=false");
  const image = byId("screen");
  const previous = image.src;
  image.src = URL.createObjectURL(await response.blob());
  await image.decode();
  URL.revokeObjectURL(previous);
  const [x, y] = response.headers.get("X-Screen-Origin").split(",").map(Number);
  const scale = Number(response.headers.get("X-Scale"));
  desktop = { x, y, width: image.naturalWidth / scale, height: image.naturalHeight / scale };
}

function decision(approval, label, approve) {
  const button = element("button", "", label);
  button.onclick = () => attempt("command", () => call(`/approvals/${approval.id}`, { approve }));
  return button;
}

function historyRow(entry) {
  const subject = entry.policy?.label || entry.target || "";
  const about = [new Date(entry.time).toLocaleTimeString(), entry.caller, entry.session, entry.window?.title, entry.code];
  const outcome = element("span", entry.outcome, entry.outcome.replace("_", " "));
  return row(`${entry.action} ${subject}`, about.filter(Boolean).join(" · "), outcome);
}

async function showState() {
  const [status, { approvals }, { entries }] = await Promise.all(
    ["/status", "/approvals", "/history?limit=50"].map((path) => json(path)),
  );
  const running = [`${status.mode} mode`, status.dry_run && "dry run", status.platform];
  byId("state").textContent = status.stopped ? `Stopped: ${status.reason}` : running.filter(Boolean).join(" · ");
  byId("state").className = status.stopped ? "stopped" : "";
  byId("resume").hidden = !status.stopped;
  fill("approvals", approvals.map(({ expires_in_s, ...rest }) => rest), (approval) =>
    row(approval.summary, `${approval.consequence} · asked by ${approval.caller}`,
      decision(approval, "Approve", true), decision(approval, "Deny", false)));
  fill("engines", status.engines, (engine) =>
    row(engine.name,
      [engine.device, engine.detail, engine.remote && "screenshots leave this machine"].filter(Boolean).join(" · "),
      element("span", engine.state, engine.state)));
  fill("history", entries.reverse(), historyRow);
}

async function listWindows() {
  const select = byId("window");
  const chosen = select.value;
  const { windows } = await json("/windows");
  fill("window", [["Whole desktop", ""], ...windows.map((w) => [w.title, w.id])], ([title, id]) => new Option(title, id));
  select.value = windows.some((w) => String(w.id) === chosen) ? chosen : "";
}

function mark(box, className) {
  const node = element("div", className);
  const percent = (length, whole) => `${(100 * length) / whole}%`;
  node.style.left = percent(box.x1 - desktop.x, desktop.width);
  node.style.top = percent(box.y1 - desktop.y, desktop.height);
  node.style.width = percent(box.x2 - box.x1, desktop.width);
  node.style.height = percent(box.y2 - box.y1, desktop.height);
  return node;
}

function verdict(target, timing) {
  if (target.status === "found") {
    const sure = target.confidence ? `, ${Math.round(100 * target.confidence)}% sure` : "";
    return `Found the ${target.role} “${target.label}” at ${target.center.x}, ${target.center.y}` +
      ` (${target.source}${sure}, ${Math.round(timing.total)} ms).`;
  }
  if (target.status === "ambiguous") return `${target.candidates.length} controls fit. Say which.`;
  const near = target.near_matches.map((match) => `“${match.label}”`).join(", ");
  return `Not found.${near && ` Nearest: ${near}.`}`;
}

async function find() {
  const window = byId("window").value;
  const area = window ? { window: Number(window) } : { scope: "virtual_desktop" };
  const targets = [{ id: "it", description: byId("description").value }];
  const { targets: [target], timing } = await json("/locate_batch", { targets, ...area });
  byId("found").textContent = verdict(target, timing);
  byId("found").className = target.status;
  const marks = () => target.box ? [mark(target.box, "")] : (target.candidates ?? []).map((c) => mark(c.box, "rival"));
  byId("marks").replaceChildren(...(desktop ? marks() : []));
}

async function enter() {
  const code = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  if (code) sessionStorage.token = (await json("/console/session", {}, code)).token;
  if (!sessionStorage.token) throw new Error("Open this page with `theia console`.");
  repeat(showScreen, SCREEN_EVERY_MS);
  repeat(showState, STATE_EVERY_MS);
}

byId("stop").onclick = () => attempt("command", () => call("/stop", {}));
byId("resume").onclick = () => attempt("command", () => call("/resume", {}));
byId("window").onfocus = byId("window").onpointerenter = () => attempt("command", listWindows);
byId("try").onsubmit = (event) => {
  event.preventDefault();
  attempt("command", find);
};
attempt("enter", enter);
