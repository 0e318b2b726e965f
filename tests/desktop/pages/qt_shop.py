"""A Qt program with one of each kind of control that the reader must know."""

from PySide6 import QtWidgets as widgets

application = widgets.QApplication(["Qt shop"])
window = widgets.QMainWindow(windowTitle="Qt shop")
orders = window.menuBar().addMenu("&Orders")
orders.addAction("&Refresh")
orders.addAction("&Delete order", "Ctrl+D")
orders.addMenu("&More").addAction("Send invoice")

form = widgets.QFormLayout()
form.addRow("Full name", widgets.QLineEdit("Ada Lovelace"))
form.addRow("Password", widgets.QLineEdit("hunter2", echoMode=widgets.QLineEdit.EchoMode.Password))
form.addRow("Notes", widgets.QPlainTextEdit("private words", tabChangesFocus=True))
form.addRow(country := widgets.QComboBox(accessibleName="Country"))
country.addItems(["France", "Spain"])
form.addRow(widgets.QRadioButton("Express"))
form.addRow(widgets.QPushButton("&Place order"))
form.addRow(widgets.QToolButton(toolTip="Remove item"))
form.addRow(chat := widgets.QHBoxLayout())
for part in (widgets.QLineEdit(), widgets.QPushButton("Send"), widgets.QPushButton("Cancel")):
    chat.addWidget(part)
form.addRow(ask := widgets.QPushButton("Message box"))
form.addRow(choose := widgets.QPushButton("Attachment"))
form.addRow(invoices := widgets.QListWidget())
invoices.addItems(["Invoice 1", "Invoice 2"])
form.addRow(widgets.QWidget(accessibleName="Painted", minimumHeight=30))
form.addRow(tabs := widgets.QTabWidget())
tabs.addTab(widgets.QPushButton("Hidden help"), "First")
tabs.setCurrentIndex(tabs.addTab(widgets.QPushButton("Buy on top"), "Second"))

answers = widgets.QMessageBox.StandardButton
ask.clicked.connect(
    lambda: widgets.QMessageBox.question(window, "Orders", "Delete all orders?", answers.Yes | answers.No, answers.Yes)
)
choose.clicked.connect(lambda: widgets.QFileDialog.getOpenFileName(window, "Attach"))
window.setCentralWidget(widgets.QWidget())
window.centralWidget().setLayout(form)
window.setGeometry(20, 20, 400, 560)
window.show()
application.exec()
