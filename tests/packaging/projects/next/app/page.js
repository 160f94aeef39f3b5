"use client";
import { useEffect } from "react";
import { exercise } from "../exercise.js";

export default function Page() {
  useEffect(() => {
    exercise()
      .catch((error) => ({ error: String(error) }))
      .then((outcome) => {
        document.title = JSON.stringify(outcome);
      });
  }, []);
  return <p>Rendered on the server</p>;
}
