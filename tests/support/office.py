"""LibreOffice without its greetings, and a sheet for it."""

_QUIET_OFFICE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="FirstRun"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>"""
_NAMES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.{2 if name == "of" else 0}"'
    for name in ("office", "table", "text", "of")
)
# The second cell of the first row asks before it takes a number above 9.
_SHEET = f"""<?xml version="1.0"?><office:document {_NAMES} office:version="1.2"
office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet>
<table:content-validations><table:content-validation table:name="digit"
table:condition="of:cell-content-is-whole-number() and cell-content()&lt;10">
<table:error-message table:message-type="warning" table:display="true"><text:p>Too large</text:p></table:error-message>
</table:content-validation></table:content-validations><table:table table:protected="{{protected}}"><table:table-row>
<table:table-cell/><table:table-cell table:content-validation-name="digit"/></table:table-row></table:table>
</office:spreadsheet></office:body></office:document>"""
OFFICE_WITH_GTK = {"SAL_USE_VCLPLUGIN": "gtk3"}


def quiet_office_command(home, part):
    (profile := home / f"office-{part}" / "user").mkdir(parents=True)
    (profile / "registrymodifications.xcu").write_text(_QUIET_OFFICE)
    return "soffice", f"-env:UserInstallation={profile.parent.as_uri()}", "--nologo", "--norestore", f"--{part}"


def sheet_with_a_warning(home, *, is_protected=False):
    (path := home / "sheet.fods").write_text(_SHEET.format(protected=str(is_protected).lower()))
    return path
