import { findings } from "./findings";
import { help } from "./help";
import { highlighting } from "./highlighting";
import { live } from "./live";
import { panel } from "./panel";
import { progress } from "./progress";
import { styles } from "./styles";

export default [highlighting, live, progress, findings, help, panel, styles];
