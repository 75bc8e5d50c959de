// The page is whole without its scripts. They add choosing, searching and saving, and work out no figure.
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const button = (textContent, onclick, className = "") => make("button", { type: "button", textContent, onclick, className });
document.documentElement.classList.add("scripted");
