import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
} from "@tanstack/react-router";
import { StartPage } from "../start/StartPage";
import { Crashed, NotFound } from "./ErrorPages";
import { SignedIn } from "./SignedIn";
import { SignInPage } from "./SignInPage";
import { parseSearch, type Search, stringifySearch } from "./search";

const root = createRootRoute({ validateSearch: (search) => search as Search });
const app = createRoute({ getParentRoute: () => root, id: "app", component: SignedIn });

const routeTree = root.addChildren([
  createRoute({ getParentRoute: () => root, path: "/sign-in", component: SignInPage }),
  createRoute({
    getParentRoute: () => root,
    path: "/s/$token",
    component: lazyRouteComponent(() => import("../shares/SharedPage"), "SharedPage"),
  }),
  app.addChildren([
    createRoute({ getParentRoute: () => app, path: "/", component: StartPage }),
    createRoute({
      getParentRoute: () => app,
      path: "/zones",
      component: lazyRouteComponent(() => import("../zones/ZonesPage"), "ZonesPage"),
    }),
    createRoute({
      getParentRoute: () => app,
      path: "/zones/$zoneId",
      component: lazyRouteComponent(() => import("../zones/ZonePage"), "ZonePage"),
    }),
    createRoute({
      getParentRoute: () => app,
      path: "/studies",
      component: lazyRouteComponent(() => import("../studies/StudiesPage"), "StudiesPage"),
    }),
    createRoute({
      getParentRoute: () => app,
      path: "/studies/$studyId",
      component: lazyRouteComponent(() => import("../studies/StudyPage"), "StudyPage"),
    }),
    createRoute({
      getParentRoute: () => app,
      path: "/compare",
      component: lazyRouteComponent(() => import("../compare/ComparePage"), "ComparePage"),
    }),
    createRoute({
      getParentRoute: () => app,
      path: "/fleet",
      component: lazyRouteComponent(() => import("../fleet/FleetPage"), "FleetPage"),
    }),
    createRoute({
      getParentRoute: () => app,
      path: "/algorithms",
      component: lazyRouteComponent(() => import("../algorithms/AlgorithmsPage"), "AlgorithmsPage"),
    }),
    createRoute({
      getParentRoute: () => app,
      path: "/workers",
      component: lazyRouteComponent(() => import("../workers/WorkersPage"), "WorkersPage"),
    }),
    createRoute({
      getParentRoute: () => app,
      path: "/shares",
      component: lazyRouteComponent(() => import("../shares/SharesPage"), "SharesPage"),
    }),
    createRoute({
      getParentRoute: () => app,
      path: "/tokens",
      component: lazyRouteComponent(() => import("../tokens/TokensPage"), "TokensPage"),
    }),
  ]),
]);

export const router = createRouter({
  routeTree,
  parseSearch,
  stringifySearch,
  defaultPreload: "intent",
  // Going from one zone or study to another remounts the page, so that no state carries over.
  defaultRemountDeps: ({ params }) => params,
  // An unknown address gets a whole page of its own, and not a part of the nearest route's.
  notFoundMode: "root",
  defaultNotFoundComponent: NotFound,
  defaultErrorComponent: Crashed,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
