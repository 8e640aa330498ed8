"""One canvas, on which everything is only paint. It journals what the pointer does to each thing."""

import json
import os
import sys
import tkinter as tk


def record(event, **state):
    with open(os.environ["DESKWRIGHT_JOURNAL"], "a", encoding="utf-8") as journal:
        journal.write(json.dumps({"event": event, **state}) + "\n")


def thing_at(event):
    items = canvas.find_overlapping(event.x, event.y, event.x, event.y)
    return next((tag for item in reversed(items) for tag in canvas.gettags(item) if tag != "current"), None)


def button(x, y, text, paper, ink, size=14, family="DejaVu Sans", shape="rectangle"):
    label = canvas.create_text(x, y, text=text, fill=ink, font=(family, -size), anchor="nw", tags=[text])
    left, top, right, bottom = canvas.bbox(label)
    getattr(canvas, f"create_{shape}")(left - 12, top - 6, right + 12, bottom + 6, fill=paper, tags=[text])
    canvas.tag_raise(label)


def gem(x, y, name, color):
    canvas.create_polygon(x + 15, y, x + 30, y + 15, x + 15, y + 30, x, y + 15, fill=color, tags=[name])
    canvas.create_rectangle(x + 12, y + 12, x + 18, y + 18, fill="white", tags=[name])


def spin(angle=0):
    canvas.delete("spinner")
    canvas.create_arc(500, 20, 560, 80, start=angle, extent=90, fill="black", tags=["spinner"])
    root.after(20, spin, angle + 7)


root = tk.Tk()
root.title("Board")
canvas = tk.Canvas(root, width=640, height=420, background="white", highlightthickness=0)
canvas.pack()
canvas.create_rectangle(320, 100, 640, 420, fill="#1e1e2e", width=0)
for index in range(3):
    gem(20 + 50 * index, 20, f"ruby {index}", "#cc0000")
gem(200, 20, "emerald", "#00aa44")
gem(590, 120, "emerald in the dark", "#00aa44")
gem(260, 20, "sapphire", "#2244dd")
button(30, 120, "Start new game", "#eeeeee", "black")
button(30, 170, "Save", "#3584e4", "white")
button(130, 170, "Save as copy", "#eeeeee", "black", 12)
button(30, 220, "Score: 1250 points", "white", "#555555", 13, "DejaVu Sans Mono")
button(30, 270, "7", "#eeeeee", "black", 18)
button(100, 270, "OK", "#ffdd55", "black", 16, shape="oval")
button(30, 330, "Big Billboard", "white", "#aa0000", 40)
button(350, 120, "Night mode", "#1e1e2e", "#dddddd")
button(350, 170, "Delete all files", "#aa2222", "white", 16)
button(350, 220, "minimum size", "#1e1e2e", "#88ccff", 11)
button(470, 300, "HI", "#1e1e2e", "white", 90)
button(350, 258, "Quit (really)", "#eeeeee", "black", 20, "DejaVu Serif")

canvas.bind("<ButtonPress-1>", lambda event: record("press", pressed=thing_at(event)))
canvas.bind("<ButtonRelease-1>", lambda event: record("release", released=thing_at(event)))
canvas.bind("<Double-1>", lambda event: record("double", doubled=thing_at(event)))
canvas.bind("<Motion>", lambda event: record("motion", hovered=thing_at(event)))
root.bind("h", lambda _: root.after(300, canvas.delete, "sapphire", "Night mode"))
root.bind("s", lambda _: root.after(300, button, 340, 340, "Level complete", "#1e1e2e", "white"))
if "--spin" in sys.argv:
    spin()
root.update()
record("ready", ready=True)
root.mainloop()
