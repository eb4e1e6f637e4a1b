// Fills the document with a random interface, and returns where its controls are.
// Looks are the browser's own, Windows 11, macOS, Material, old Windows, or free ones of the web.
({ seed, words, fonts }) => {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  for (let turn = 0; turn < 5; turn++) random();
  const chance = (share) => random() < share;
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const between = (low, high) => low + Math.floor(random() * (high - low + 1));
  const many = (low, high, make) =>
    Array.from({ length: between(low, high) }, (_, index) => make(index)).join("");
  const say = (most = 2) => many(1, most, () => pick(...words) + " ").trim().slice(0, 30);
  const value = () => pick("", "", "", say(), say(4), `${between(0, 999)}`, `www.${say(1)}.org/a`);
  const glyph = () => `<i data-role=icon>&#${between(0xf000, 0xf094)};</i>`;

  const look = pick("own", "own", "windows", "windows", "mac", "mac", "material", "old", "web", "web", "web", "web");
  const dark = !["own", "old"].includes(look) && chance(0.28);
  const size = look === "own" ? pick(10, 10, 11, 12, 13, 14, 16) : pick(11, 12, 13, 13, 14, 14, 15, 16, 18);
  const sparse = chance(0.25);
  const hue = pick(210, 210, 215, between(0, 359));
  const grey = (light, night = 285 - light) => {
    const shade = dark ? night : light;
    return `rgb(${shade},${shade},${shade})`;
  };
  const accent = `hsl(${hue} ${between(45, 95)}% ${dark ? between(50, 70) : between(30, 55)}%)`;
  const ground = { windows: grey(pick(243, 249, 251), 32), mac: grey(pick(236, 246), 44), old: pick("#d4d0c8", "#f0f0f0") }[look] ??
    grey(pick(255, 255, 255, between(232, 252)), between(12, 50));
  const line = grey(between(130, 228), between(62, 130));
  const [ink, pale] = [grey(between(0, 70), between(205, 255)), grey(between(105, 170), between(120, 170))];
  const radius = { windows: 4, mac: pick(0, 5, 6), material: 4, old: 0 }[look] ?? pick(0, 2, 4, 6, 8, 30);
  const height = { windows: 2.3, mac: 1.65, material: 3, old: 1.8 }[look] ?? between(17, 32) / 10;
  const sunk = "border: 2px inset #eee; background: white";
  const field = {
    windows: `border: 1px solid ${grey(229, 55)}; border-bottom-color: ${grey(134, 154)}; background: ${grey(pick(251, 255), 45)}`,
    mac: `box-shadow: 0 0 0 .5px ${grey(205, 80)}, 0 .5px 1.5px #0005; background: ${grey(255, 54)}`,
    material: pick(`border-bottom: 1px solid ${pale}; border-radius: 0`, `border: 1px solid ${pale}`,
      `border-bottom: 1px solid ${pale}; border-radius: 4px 4px 0 0; background: ${grey(238, 60)}`),
    old: pick(sunk, "border: 1px solid #7a7a7a; background: white"),
  }[look] ?? pick(
    `border: 1px solid ${line}`, `border: ${pick(1, 1, 2)}px solid ${line}; background: ${grey(255, between(20, 60))}`,
    `background: color-mix(in srgb, ${ground}, ${ink} ${between(4, 12)}%)`, `border-bottom: 1px solid ${pale}; border-radius: 0`,
    `border: 1px solid ${line}; background: ${grey(255, 30)}; box-shadow: inset 0 1px 2px #0002`,
    `box-shadow: 0 1px 5px #0005; background: ${grey(255, 62)}`);
  const button = {
    windows: `border: 1px solid ${grey(229, 58)}; border-bottom-color: ${grey(204, 48)}; background: ${grey(253, 50)}`,
    mac: `box-shadow: 0 0 0 .5px #0002, 0 1px 2px #0004; background: ${grey(255, 96)}; border-radius: 5px`,
    old: pick("border: 2px outset #fff; background: #d4d0c8", "border: 1px solid #adadad; background: #e1e1e1"),
  }[look] ?? pick(`border: 1px solid ${line}`, `background: ${grey(between(205, 235), 75)}`, `border: 1px solid ${accent}; color: ${accent}`,
    `border: 1px solid ${line}; background: linear-gradient(${grey(255, 90)}, ${grey(between(205, 240), 60)})`);
  const tick = { windows: 1.43, mac: 1.08, old: 1.05 }[look] ?? between(10, 14) / 10;
  const filled = look !== "old" && chance(0.85) ? `background: ${accent}; border-color: ${accent}; color: ${grey(255, pick(0, 255))}` : "";
  const css = `
    body { margin: 0; background: ${ground}; color: ${ink}; font: ${size}px "${pick(...fonts)}"; overflow: hidden }
    i { font: 1.1em FontAwesome } a { color: ${accent} } p { margin: .4em 0 }
    main { display: flex; gap: 1em; padding: .8em; align-items: start } section { flex: 1; min-width: 0; overflow: hidden; padding: .7em }
    .card { background: ${grey(pick(255, 251, 244), between(38, 58))}; border: ${pick(0, 1)}px solid ${line}; border-radius: ${Math.min(radius, 10)}px }
    .row { display: flex; gap: ${between(2, 12)}px; align-items: center; margin: ${between(1, sparse ? 90 : 12)}px 0; white-space: nowrap }
    .row > * { flex: none } .over { flex-direction: column; align-items: start; gap: ${between(1, 6)}px }
    .box { display: inline-flex; gap: .5em; align-items: center; box-sizing: border-box; height: ${height}em; overflow: hidden;
      padding: 0 ${radius > 9 ? 1 : between(3, 10) / 10}em; border-radius: ${radius}px }
    .field { ${field} } .button { ${button}; justify-content: center; padding: 0 ${between(6, 20) / 10}em; font-weight: ${pick(400, 400, 600)} }
    .main { background: ${accent}; color: ${grey(255, pick(0, 255))}; border-color: transparent }
    .ring { ${look === "windows" ? `border-bottom: 2px solid ${accent}` : `outline: ${pick(1, 2, 3)}px solid ${accent}; outline-offset: -1px`} }
    .end { margin-left: auto } .pale { color: ${pale} } .off { opacity: ${between(35, 55) / 100} }
    .chevron { width: .4em; height: .4em; border: solid; border-width: 0 ${pick(1, 2)}px ${pick(1, 2)}px 0; rotate: 45deg; translate: 0 -.15em; flex: none }
    .tick { display: inline-grid; place-content: center; line-height: 0; box-sizing: border-box; width: ${tick}em; height: ${tick}em;
      border: ${look === "material" ? 2 : 1}px solid ${look === "mac" ? grey(195, 100) : pick(pale, pale, line)}; background: ${grey(pick(255, 245), 48)};
      border-radius: ${Math.min(radius, 4)}px } .tick i { font-size: .75em } .tick.round { border-radius: 50% } .tick.on { ${filled} }
    .dot { width: ${tick * pick(0.4, 0.5, 0.6)}em; aspect-ratio: 1; border-radius: 50%; background: currentColor }
    .switch { display: inline-flex; box-sizing: border-box; height: ${between(13, 18) / 10}em; aspect-ratio: ${between(17, 21) / 10}; border-radius: 2em;
      ${look === "windows" ? `padding: 3px; border: 1px solid ${pale}; color: ${pale}` : `padding: ${pick(1, 2, 3)}px; background: ${grey(between(170, 225), 85)}; color: white`} }
    .switch.on { background: ${accent}; color: ${grey(255, pick(20, 255))}; justify-content: end } .switch .dot { width: auto; height: 100% }
    .track { display: inline-flex; align-items: center; height: 1.4em; background: linear-gradient(${line} 0 0) center / 100% ${between(2, 6)}px no-repeat }
    .track .dot { width: 1.3em; color: ${pick(accent, "white")}; box-shadow: 0 0 2px #0009 }
    .trough { display: inline-flex; height: ${between(8, 15) / 10}em; background: ${grey(between(185, 240), 40)}; ${pick("border: 1px inset #ccc", `border: 1px solid ${line}`)} }
    .trough > * { width: ${between(7, 20) / 10}em; ${pick("border: 2px outset #eee", `border: 1px solid ${pale}; margin-block: -4px`)}; background: ${grey(230, 100)} }
    .grid { display: grid; grid-template-columns: auto auto; gap: ${between(2, sparse ? 200 : 12)}px ${between(4, sparse ? 260 : 50)}px; align-items: center; white-space: nowrap; justify-content: ${sparse ? "start" : pick("start", "space-between")} }
    .grid > :nth-child(odd) { justify-self: ${pick("start", "start", "end")} } .grid .row { margin: 0 }
    .items > div { padding: ${between(1, 7) / 10}em .6em; white-space: nowrap; overflow: hidden; border-bottom: ${pick(0, 0, 1)}px solid ${line} }
    .chosen { ${pick(`background: ${accent}; color: white`, `background: ${grey(between(210, 235), 72)}`, `background: hsl(${hue} 80% 60% / .25)`)}; border-radius: ${Math.min(radius, 6)}px }
    table { border-collapse: ${pick("collapse", "collapse", "separate")}; width: 100%; white-space: nowrap } th { background: ${grey(between(225, 250), 60)}; text-align: ${pick("left", "center")} }
    td, th { border: solid ${line}; border-width: ${pick("1px", "1px", "0 0 1px")}; padding: ${between(1, 6) / 10}em } tr:nth-child(odd) { background: ${pick("none", "#8882")} }
    .tabs { display: flex; gap: ${pick(0, 2)}px; border-bottom: 1px solid ${line}; white-space: nowrap }
    .tabs > * { padding: .4em .9em; border-radius: 5px 5px 0 0; ${pick("", `border: 1px solid ${line}; border-bottom: 0; background: ${grey(236, 55)}`)} }
    .tabs > .open { ${pick(`border-bottom: 2px solid ${accent}`, `background: ${grey(255, 75)}; border: 1px solid ${line}; border-bottom: 0; margin-bottom: -1px`)} }`;

  const marked = (role, classes, style, inside, on = false) => {
    const off = chance(0.1);
    return `<span data-role="${role}" data-on="${on}" data-off="${off}" class="${classes} ${off ? "off" : ""} ${on ? "on" : ""}" style="${style}">${inside}</span>`;
  };
  const own = (tag, role, attributes, inside = "", on = false) => {
    const off = chance(0.1);
    return `<${tag} data-role="${role}" data-on="${on}" data-off="${off}" ${off ? "disabled" : ""} ${on ? "checked" : ""} ${attributes}>${tag === "input" ? "" : `${inside}</${tag}>`}`;
  };
  const wide = () => `width: ${pick(between(3, 8), between(8, 17), between(8, 17))}em; max-width: 100%;`;
  const ownSize = () => `style="${wide()} ${pick("", "font: inherit;")} ${pick("", "", `padding: ${between(0, 6)}px`)}"`;
  const isOwn = (share = 0.08) => look === "own" || (!dark && chance(share));
  const content = () => pick(value(), value(), `<span class=pale>${say(3)}</span>`);
  const arrow = () => look === "mac"
    ? `<span class="end main" style="border-radius: 4px; padding: 0 .25em; margin-right: -.2em"><i>&#xf0dc;</i></span>`
    : pick(`<span class="end chevron"></span>`, `<i class=end>&#${pick(0xf0d7, 0xf107, 0xf0dc)};</i>`);
  const controls = {
    field: () => isOwn()
      ? own("input", "textbox", `${ownSize()} type=${pick("text", "text", "text", "text", "search", "date")} value="${value()}" placeholder="${pick("", "", say())}"`)
      : marked("textbox", `box field ${chance(0.12) ? "ring" : ""}`, wide() + pick("", "", "", "", "", "", "justify-content: end"),
        (chance(0.15) ? "<i class=pale data-role=icon>&#xf002;</i>" : "") + content() + (chance(0.15) ? `<span class=end>${glyph()}</span>` : "")),
    password: () => isOwn() ? own("input", "password", `${ownSize()} type=password value="${say()}1234"`)
      : marked("password", "box field", wide(), pick("•", "●").repeat(between(4, 12))),
    area: () => isOwn() ? own("textarea", "textbox", `rows=${between(2, 6)} ${ownSize()}`, pick(value(), many(3, 14, () => say() + " ")))
      : marked("textbox", "box field", `width: 16em; height: ${between(4, 9)}em; padding: .5em; align-items: start; white-space: normal; border-radius: ${Math.min(radius, 8)}px`, content()),
    button: () => isOwn() ? own("button", "button", `style="${pick("", "font: inherit;")} ${pick("", "", wide())}"`, pick(say(), say(1), say(1).slice(0, 3)))
      : marked("button", `box button ${chance(0.35) ? "main" : ""}`, pick("", "", "min-width: 7em", "min-width: 15em"), pick(say(), say(1), say(1), glyph() + say(1), glyph(), `${between(0, 9)}`)),
    combobox: () => isOwn(0.15) ? own("select", "combobox", pick("", ownSize()), `<option>${say()}`)
      : marked("combobox", `box ${look === "mac" ? "button" : pick("field", "field", "button")}`, `min-width: ${between(5, 15)}em; padding: 0 .6em`, say() + arrow()),
    slider: () => isOwn(0.3) ? own("input", "slider", `type=range value=${between(0, 100)}`)
      : chance(0.35) ? marked("slider", "trough", "width: 10em", `<span style="margin-left: ${between(0, 8)}em"></span>`)
      : marked("slider", "track", "width: 12em", `<span class=dot style="margin-left: ${between(0, 10)}em"></span>`),
    number: () => marked("textbox", "box field", `width: ${between(3, 6)}em; justify-content: ${pick("start", "center", "end")}`, pick("", `${between(0, 9)}`, `${between(0, 999)}`)),
    colour: (shade = `hsl(${between(0, 359)} ${pick(0, 60, 100, 100)}% ${pick(0, 30, 50, 50, 70)}%)`) =>
      marked("colour", "box", `width: ${between(16, 50) / 10}em; height: 1.6em; background: ${shade}; border: 1px solid ${line}; ${pick("", `box-shadow: inset 0 0 0 3px ${ground}`)}`, ""),
  };
  const toggle = (role, on = chance(0.45)) => {
    if (role === "switch") return marked(role, "switch", "", "<span class=dot></span>", on);
    if (isOwn(0.25)) return own("input", role, `type=${role}`, "", on);
    const mark = role === "radio" ? "<span class=dot></span>" : "<i>&#xf00c;</i>";
    return marked(role, `tick ${role === "radio" ? "round" : ""}`, "", on ? mark : "", on);
  };
  const row = (inside, classes = "") => `<div class="row ${classes}">${inside}</div>`;
  const text = (said = say()) => `<span data-role=words>${said}</span>`;
  const colon = pick("", "", ":");
  // The caption and the controls that it names.
  const named = (kinds, said = say(pick(1, 1, 2, 3)) + (chance(0.8) ? colon : pick("", ":"))) =>
    [text(said), kinds.map((kind) => controls[kind]().replace("data-role", `data-caption="${said}" data-role`)).join("")];
  const captioned = (kind) => () => row(chance(0.8) ? named([kind]).join("") : controls[kind](), pick("", "over"));
  const kinds = () => pick(["field"], ["field"], ["field"], ["number"], ["combobox"], ["combobox"], ["colour"], ["slider"], ["slider", "number"], ["number", "combobox"]);
  const form = (make) => () => many(2, 4, () => make(...named(kinds())));
  const grid = () => `<div class=grid>${form((caption, fields) => caption + row(fields))()}</div>`;
  const ticks = (role) => () => many(1, 3, () => row(toggle(role) + (chance(0.9) ? text() : "")));
  const items = () => many(2, 5, (n) => `<div class="${n === 1 ? "chosen" : ""}">${chance(0.4) ? glyph() : ""} ${say()}</div>`);
  const blocks = [
    ...["field", "field", "field", "field", "field", "combobox", "combobox", "password", "area", "slider"].map(captioned),
    grid, grid,
    form((caption, fields) => row(caption + row(fields), "over")),
    () => row(many(2, 3, () => named(["number"], say(1).slice(0, pick(1, 6, 9)) + colon).join(""))),
    () => row(many(2, 3, () => row(named(["number"], say(1).slice(0, 8)).join(""), "over"))),
    () => row(many(3, 6, () => controls.colour())),
    form((caption, fields) => `<div class="row card" style="padding: .5em"><div>${caption}${pick("", `<br><small class=pale>${say(3)}</small>`)}</div><div class="row end">${fields}</div></div>`),
    () => `<div style="text-align: center">${named([pick("number", "number", "combobox", "field")]).join("<br>")}</div>`,
    () => row(many(1, 2, () => `<span>${glyph()} ${say(1)}</span>`) + controls[pick("combobox", "field")]()),
    ...["checkbox", "checkbox", "radio"].map(ticks),
    () => row(many(1, 3, controls.button)), () => row(many(1, 2, controls.button)), () => row(controls.field() + controls.button()),
    () => row(text() + `<span class="${pick("", "end")}">${toggle("switch")}</span>`),
    () => `<fieldset style="min-width: 0; border: 1px solid ${line}"><legend>${say(1)}</legend>${pick(captioned("field"), ticks("radio"), ticks("checkbox"))()}</fieldset>`,
    () => `<div class=card>${many(1, 3, (n) => marked("textbox", "box", `display: flex; height: 3.4em; border-radius: 0; border-top: ${n ? 1 : 0}px solid ${line}`, `<span class=pale>${say()}</span><i class=end data-role=icon>&#xf040;</i>`))}</div>`,
    () => `<div class="items ${pick("", "card")}">${items()}</div>`,
    () => `<table><tr>${many(3, 3, () => `<th>${say(1)}`)}${many(1, 4, () => `<tr>${many(3, 3, () => `<td>${value().slice(0, 12)}`)}`)}</table>`,
    () => `<div class=tabs>${many(2, 3, (n) => `<span data-role=tab class="${n === 1 ? "open" : ""}">${say(1)}</span>`)}</div>`,
    () => `<p>${many(3, 9, () => pick(say(), say().toLowerCase(), `<a href=#>${say(1)}</a>`, "O o 0 D Q") + " ")}</p>`,
    () => `<p style="font-size: ${between(12, 24) / 10}em; font-weight: ${pick(400, 700)}; ${pick("", `border-bottom: 1px solid ${line}`)}">${say()}</p>`,
    () => row(many(2, 7, () => `<span style="font-size: ${pick(1, 1.3)}em; padding: 0 .3em">${glyph()}${pick("", "", " " + say(1))}</span>`)),
    () => pick("<hr>", `<progress value=${random()}></progress>`, `<p class=card style="padding: .7em">${glyph()} ${say(5)} ${say(5)} ${say(5)}</p>`),
    () => `<p style="width: ${between(2, 14)}em; height: ${between(2, 7)}em; background: radial-gradient(at ${between(0, 99)}% 30%, ${accent}, ${grey(between(0, 255))})"></p>`,
  ];
  const buttons = look === "mac" ? "" : `<span style="position: absolute; right: 1em; word-spacing: 1.6em">${[..."–□✕"].map((sign) => `<span data-role=icon>${sign}</span>`).join(" ")}</span>`;
  const title = `<div data-role=window style="padding: .5em; text-align: center; background: ${pick(accent, grey(222, 60))}">${say()}${buttons}</div>`;
  const bar = row(many(0, 3, glyph) + marked("textbox", "box field", `width: ${between(20, 85)}%`, pick("", glyph()) + content()) + many(0, 3, glyph));
  const columns = many(sparse ? 1 : 3, sparse ? 2 : 3, () => `<section class="${pick("", "", "card")}">${sparse ? grid() + many(0, 3, () => pick(...blocks)()) : many(16, 16, () => pick(...blocks)())}</section>`);
  document.documentElement.innerHTML = `<style>${css}</style><body>${chance(0.4) ? title : ""}${chance(0.6) ? bar : ""}<main>${columns}</main>`;
  pick(...document.querySelectorAll("input, body")).focus({ preventScroll: true });

  return [...document.querySelectorAll("[data-role]")].map((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const edge = element.closest("section")?.getBoundingClientRect().right ?? right;
    return {
      role: element.dataset.role,
      box: [left, top, Math.min(right, edge), bottom].map((each) => Math.round(each * devicePixelRatio)),
      checked: element.dataset.on === "true",
      disabled: element.dataset.off === "true",
      label: element.textContent,
      caption: element.dataset.caption ?? "",
      cut: right > edge,
    };
  });
}
