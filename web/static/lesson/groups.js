/** Groups to rearrange: tap a pupil and then a group to move them, or another pupil to swap. */

/** @import { MenuItem } from "../kit/dialog.js" */
import { button } from "../kit/controls.js";
import { openMenu } from "../kit/dialog.js";
import { fill, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { t } from "./strings.js";

/** @typedef {{id: string, name: string}} Member */
/** @typedef {{name: string, members: Member[], recorded?: boolean, shared?: boolean}} Group */

export class GroupBoard {
  element = h("div", { class: "group-board" });
  /** @type {Group[]} */ groups = [];
  /** @type {Member | null} */ #held = null;
  namesAreFixed = false;
  #menu;

  /** @param {(group: Group) => (MenuItem | "-")[]} [menu] each act is followed by a redraw */
  constructor(menu) {
    this.#menu = menu;
  }

  /** @param {Group[]} [groups] */
  draw(groups = this.groups) {
    this.groups = groups;
    if (this.#held && !this.#groupOf(this.#held)) this.#held = null;
    fill(
      this.element,
      groups.map((group) => this.#card(group)),
    );
  }

  /** @param {Group} group */
  #card(group) {
    const oninput = () => {
      group.name = name.value;
    };
    const name = h("input", {
      class: "grow",
      value: group.name,
      "aria-label": t.groupName,
      maxlength: 200,
      required: true,
      readonly: this.namesAreFixed,
      oninput,
    });
    const ondragover = (/** @type {Event} */ event) => this.#held && event.preventDefault();
    const ondrop = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#moveTo(group);
    };
    const receives = this.#held !== null && this.#groupOf(this.#held) !== group;
    const here = { type: "button", class: "chip move-here", onclick: () => this.#moveTo(group) };
    const more = (/** @type {Element} */ anchor) => this.#offer(anchor, group);
    return h(
      "section",
      { class: group.recorded === false ? "group unrecorded" : "group", ondragover, ondrop },
      h(
        "div",
        { class: "group-head" },
        name,
        receives && h("button", here, t.moveHere),
        this.#menu &&
          !receives &&
          button(t.groupOptions, more, { icon: "more", look: "quiet icon-only" }),
      ),
      h(
        "div",
        { class: "chips" },
        group.members.map((member) => this.#chip(member)),
      ),
      group.shared && h("span", { class: "hint row" }, icon("microphone"), t.oneDevice),
      group.recorded === false && h("span", { class: "hint row" }, icon("barred"), t.notRecorded),
    );
  }

  /** @param {Member} member */
  #chip(member) {
    const ondragstart = (/** @type {DragEvent} */ event) => {
      this.#held = member;
      event.dataTransfer?.setData("application/x-pupil", member.id);
    };
    return h(
      "button",
      {
        type: "button",
        class: "chip",
        draggable: "true",
        "data-member": member.id,
        "aria-pressed": member === this.#held,
        onclick: () => this.#tap(member),
        ondragstart,
        ondragend: () => this.#hold(null, member),
      },
      h("span", { class: "one-line" }, member.name),
    );
  }

  /** @param {Member} member */
  #tap(member) {
    const held = this.#held;
    for (const group of held ? this.groups : []) {
      group.members = group.members.map((each) =>
        each === member ? (held ?? each) : each === held ? member : each,
      );
    }
    this.#hold(held ? null : member, member);
  }

  /** @param {Group} target */
  #moveTo(target) {
    const held = this.#held;
    if (!held) return;
    for (const group of this.groups) group.members = group.members.filter((each) => each !== held);
    target.members.push(held);
    this.#hold(null, held);
  }

  /**
   * @param {Member | null} member
   * @param {Member} focused
   */
  #hold(member, focused) {
    this.#held = member;
    this.draw();
    const chip = this.element.querySelector(`[data-member="${CSS.escape(focused.id)}"]`);
    if (chip instanceof HTMLElement) chip.focus();
  }

  /**
   * @param {Element} anchor
   * @param {Group} group
   */
  #offer(anchor, group) {
    /** @param {MenuItem} item */
    const redrawing = (item) => () => {
      item.act();
      this.draw();
    };
    const items = this.#menu?.(group) ?? [];
    openMenu(
      anchor,
      items.map((item) => (item === "-" ? item : { ...item, act: redrawing(item) })),
    );
  }

  /** @param {Member} member */
  #groupOf(member) {
    return this.groups.find((group) => group.members.includes(member));
  }
}
