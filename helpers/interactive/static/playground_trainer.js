// The page's side of training: it starts and pauses one run at a time, which a worker trains.

const NO_WORKER = "This viewer did not let the training start. Open the page in a web browser.";

/** Where workers are forbidden, WebKit throws at once, and the others send an event. */
function startWorker(source, fail) {
  try {
    const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    worker.addEventListener("error", () => fail(NO_WORKER));
    return worker;
  } catch (error) {
    fail(NO_WORKER);
    throw error;
  }
}

/**
 * Calls show(isRunning) at every change, and fail(text) if the worker cannot go on. A run is
 * {settings, step, seconds, scores}, and gains `layers`, `firstKernel` and at last an `end`.
 */
export function trainer({ worker: source, digits }, show, fail) {
  let [run, isRunning, isWaiting, seed] = [null, false, false, -1];
  const worker = startWorker(source, fail);
  worker.postMessage({ digits });

  function proceed() {
    if (isRunning && !isWaiting) {
      isWaiting = true;
      worker.postMessage({ seed });
    }
    show(isRunning);
  }

  worker.addEventListener("message", ({ data: { failure, scores, seconds, ...news } }) => {
    if (failure) return fail(`Training failed in this browser, with the message "${failure}".`);
    if (news.seed !== seed) return; // from a run that has been replaced
    Object.assign(run, news);
    run.scores.push(...scores);
    run.seconds += seconds;
    run.firstKernel ??= run.layers[0].kernel;
    [isWaiting, isRunning] = [false, isRunning && !run.end];
    proceed();
  });

  return {
    refresh: proceed,
    /** Adds a new run to `runs`, and makes it the one that is trained. */
    addRun(runs, settings, start) {
      run = { number: runs.length + 1, settings, step: 0, seconds: 0, scores: [] };
      runs.push(run);
      [isRunning, isWaiting] = [start, true];
      worker.postMessage({ settings, seed: ++seed });
      proceed();
    },
    toggle() {
      isRunning = !isRunning;
      proceed();
    },
  };
}
