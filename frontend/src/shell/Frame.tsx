import { ActionIcon, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { IconMoon, IconSun } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import logo from "./logo.svg";
import classes from "./shell.module.css";

type Props = { navigation?: ReactNode; account?: ReactNode; children: ReactNode };

export function Frame({ navigation, account, children }: Props) {
  return (
    <>
      <header className={`${classes.header} screen-only`}>
        <a href="#content" className={classes.skip}>
          Skip to the content
        </a>
        <div className={classes.bar}>
          <Link to="/" className={classes.brand}>
            <img src={logo} alt="" width={26} height={26} />
            pqzone
          </Link>
          {navigation && (
            <nav className={classes.navigation} aria-label="Pages">
              {navigation}
            </nav>
          )}
          <div className={classes.account}>
            <SchemeToggle />
            {account}
          </div>
        </div>
      </header>
      <main id="content" tabIndex={-1} className={classes.main}>
        {children}
      </main>
    </>
  );
}

function SchemeToggle() {
  // Mantine pauses transitions with a <style> element, which the security policy forbids.
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const other = useComputedColorScheme("light") === "dark" ? "light" : "dark";
  const Icon = other === "dark" ? IconMoon : IconSun;
  return (
    <ActionIcon
      variant="default"
      size={30}
      aria-label={`Switch to ${other} mode`}
      onClick={() => setColorScheme(other)}
    >
      <Icon size={16} aria-hidden />
    </ActionIcon>
  );
}
