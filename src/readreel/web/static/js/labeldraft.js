// What has been typed and not yet saved. The browser keeps it through a reload, a change of stage and a closed tab.

const SAME_MOMENT = 0.005; // seconds: a player stops a little after where it is sent, and that must not add up

export class Draft {
  /** Where the player was put. Undefined if it was never moved. */
  moment;
  #key;
  #dropped = false;

  /** One for each person, since a writer's answers must not appear before the checker at the same computer. */
  constructor(person, clipName, subject) {
    this.#key = JSON.stringify(["draft", person.toLowerCase(), clipName, subject]);
  }

  get values() {
    try {
      return JSON.parse(localStorage.getItem(this.#key)) ?? {};
    } catch {
      return {};
    }
  }

  /** A value that is undefined is forgotten. */
  keep(changes) {
    try {
      if (!this.#dropped) localStorage.setItem(this.#key, JSON.stringify({ ...this.values, ...changes }));
    } catch {
      // Storage is full or switched off. The form works without it.
    }
  }

  drop() {
    this.#dropped = true;
    localStorage.removeItem(this.#key);
  }

  /** Fills the form in, and keeps what is typed from now on. */
  follow(form) {
    for (const [name, value] of Object.entries(this.values)) {
      if (form.elements[name]) form.elements[name].value = value;
    }
    form.addEventListener("input", ({ target }) => target.name && this.keep({ [target.name]: target.value }));
    return form;
  }

  /** The same for where the player stands. */
  followPlayer(player, signal, start) {
    this.moment = this.values.time ?? start;
    player?.stopAt(this.moment ?? 0);
    const moved = () => Math.abs(player.time - (this.moment ?? 0)) > SAME_MOMENT && this.keep({ time: (this.moment = player.time) });
    player?.addEventListener("time", moved, { signal });
  }

  /** Empties the fields that still hold what was saved. What was typed while the save was under way stays. */
  settle(form, saved) {
    for (const [name, value] of Object.entries(saved)) {
      if (form.elements[name].value === value) form.elements[name].value = "";
      if (this.values[name] === value) this.keep({ [name]: undefined });
    }
  }
}
