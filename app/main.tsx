import "./ui/base.css";
import { createRoot } from "react-dom/client";
import { Shell } from "./shell/shell.tsx";
import { connect } from "./wall/connect.ts";

connect();
createRoot(document.getElementById("root")!).render(<Shell />);
