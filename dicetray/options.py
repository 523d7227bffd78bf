"""Options that several commands share. A flag wins over the settings file."""

from pathlib import Path

import click

from dicetray.settings import Settings, SettingsError, load_settings


def _settings(ctx: click.Context, param: click.Parameter, file: Path | None) -> Settings:
    try:
        return load_settings(file)
    except SettingsError as error:
        raise click.ClickException(str(error)) from error


config_option = click.option(
    "--config",
    "settings",
    type=click.Path(path_type=Path),
    metavar="FILE",
    callback=_settings,
    help="The settings file.  [default: /etc/dicetray/settings.toml, if there is one]",
)
data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the games are kept.  [default: ~/.local/share/dicetray]",
)
camera_option = click.option(
    "--camera", metavar="auto|pi|none|demo|DEVICE|CLIP", help="Where the frames come from.  [default: auto]"
)
real_camera_option = click.option(
    "--camera", metavar="auto|pi|DEVICE|CLIP", help="Where the frames come from.  [default: auto]"
)
gpio_option = click.option(
    "--gpio",
    type=click.Choice(["auto", "mock", "off"], case_sensitive=False),
    help="The Pi's pins, simulated ones or none.  [default: auto]",
)
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any free one.  [default: 8000]"
)
