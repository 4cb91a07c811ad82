from catalog_plugin.cli import main

if __name__ == "__main__":
    main(prog_name="skills-catalog")
