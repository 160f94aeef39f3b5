import { exercise } from "./exercise.js";

exercise()
  .catch((error) => ({ error: String(error) }))
  .then((outcome) => {
    document.title = JSON.stringify(outcome);
  });
