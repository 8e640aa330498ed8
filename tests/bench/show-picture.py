"""Fills the screen with the PNG that is named."""

import sys
import tkinter as tk

root = tk.Tk()
root.attributes("-fullscreen", True)
picture = tk.PhotoImage(file=sys.argv[1])
tk.Label(root, image=picture, borderwidth=0).pack()
root.mainloop()
