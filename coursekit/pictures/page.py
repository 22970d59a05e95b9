"""How an explorer sits in Jupyter's page."""

REVIVE = (
    "For the sliders, select this cell, choose Run > Run All Above Selected Cell, and then run it."
)

# Fixed sizes spare the browser laying out the lesson again for each frame. The picture's height
# is 45% of its width, and gives way in a low window.
# ipywidgets marks a widget as disconnected once its kernel is gone.
STYLE = """<style>
.explorer { container-type: inline-size; max-width: clamp(560px, (100vh - 330px) / 0.45, 800px); }
.explorer > .widget-html { margin: 0; }
.explorer > .widget-hbox { flex-wrap: wrap; }
.explorer .widget-slider { width: min(34em, 100cqw - 4px); }
.explorer img, .explorer .plot { display: block; width: 100cqw; height: 45cqw; }
.explorer > .frame { margin-top: -45cqw; height: calc(45cqw + 4.6em); contain: strict; }
.explorer .plot p { height: 100%; margin: 0; display: grid; place-content: center; }
.explorer .plot p { background: #fffe; color: black; }
.explorer .words { height: 4.6em; overflow: auto; }
.explorer .words, .explorer .plot p { padding: 0 1em; line-height: 1.4; white-space: pre-wrap; }
@container (width < 560px) {
    .explorer > .frame { height: calc(45cqw + 7.4em); }
    .explorer .words { height: 7.4em; }
}
.explorer.jupyter-widgets-disconnected > * { opacity: 0.3; pointer-events: none; }
.explorer.jupyter-widgets-disconnected::after {
    content: "The kernel has restarted. REVIVE";
    position: absolute; inset: 45% 15% auto; font-weight: bold; color: var(--jp-ui-font-color0);
}</style>""".replace("REVIVE", REVIVE)

# ipywidgets keeps making the text beside a slider editable, though it ignores what is typed. A
# screen reader hears only a handle's place, so that text is announced too.
# A frame that was sent ahead is shown as soon as the handles stand at its notches. The kernel's own
# answer then takes its place, unless the handles have moved on again.
# Shift+Enter selects the next cell, and the page holds that one still while the explorer grows
# above it. So an explorer that appears just above the selected cell scrolls back into view.
# If its cell is run again at once, the explorer has gone by then.
ON_LOAD = """setTimeout(() => {
    const explorer = this.closest('.explorer');
    if (!explorer) return;
    const lock = () => explorer.querySelectorAll('[contenteditable=true]')
        .forEach(text => Object.assign(text, {contentEditable: false, role: 'status'}));
    const follow = () => {
        const handles = [...explorer.querySelectorAll('.noUi-handle')];
        const here = `[data-at="${handles.map(handle => Math.round(handle.ariaValueNow))}"]`;
        const ready = [...explorer.querySelectorAll('template')]
            .find(frame => frame.content.querySelector(here));
        const shown = explorer.querySelector('.plot');
        if (ready && !shown.matches(here))
            shown.parentNode.replaceChildren(ready.content.cloneNode(true));
    };
    lock();
    const watched = ['contenteditable', 'aria-valuenow'];
    new MutationObserver(() => { lock(); follow(); })
        .observe(explorer, {subtree: true, childList: true, attributeFilter: watched});
    if (explorer.closest('.jp-Cell')?.nextElementSibling?.matches('.jp-mod-active'))
        explorer.scrollIntoView({block: 'nearest'});
}, 100)"""
