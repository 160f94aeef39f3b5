import { exercise } from "./exercise.js";

exercise().then((outcome) => console.log(JSON.stringify(outcome)));
