// Starts one seeded episode of a MiniWoB++ page, and tells the server its goal and its reward.
{
  /** @type {any} The page's own globals. */
  const page = window;
  const seed = Number(document.currentScript?.dataset.seed);

  /**
   * A GET, so that it is no write of the agent's; synchronous, so that it outlives the browser.
   * @param {Record<string, string>} facts
   */
  const report = (facts) => {
    const request = new XMLHttpRequest();
    request.open("GET", `/report?${new URLSearchParams(facts)}`, false);
    request.send();
  };

  addEventListener("load", () => {
    const { core } = page;
    const endEpisode = core.endEpisode;
    core.endEpisode = (/** @type {unknown[]} */ ...outcome) => {
      endEpisode(...outcome);
      report({ reward: String(page.WOB_RAW_REWARD_GLOBAL) });
    };

    page.Math.seedrandom(seed);
    core.EPISODE_MAX_TIME = 1e6;
    core.startEpisodeReal();
    core.clearTimer();
    report({ utterance: core.getUtterance() });
  });
}
