// Asks the Jupyter server for the course and the learner's progress. See server/outline.py.
import { PageConfig, URLExt } from "@jupyterlab/coreutils";
import { ServerConnection } from "@jupyterlab/services";

export interface Exercise {
  id: string;
  title: string;
  passed: boolean;
  medal?: { kind: string; name: string };
}

export interface Lesson {
  title: string;
  /** Null if the workspace has none that JupyterLab can open. */
  notebook: string | null;
  exercises: Exercise[];
}

export interface Course {
  lessons: Lesson[];
  next: string | null;
  remarks: string[];
}

const PATH = PageConfig.getOption("ascendcHubCourse");

export const isServed = PATH !== "";

export async function fetchCourse(settings: ServerConnection.ISettings): Promise<Course> {
  const url = `${URLExt.join(settings.baseUrl, PATH)}?no_track_activity=1`;
  const response = await ServerConnection.makeRequest(url, {}, settings);
  if (!response.ok) throw await ServerConnection.ResponseError.create(response);
  return response.json();
}
