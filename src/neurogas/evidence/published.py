"""The results of the thesis "Modelos neuronales de representación", all for 100 nodes."""

SHAPES = ("square", "circle", "ring", "four-squares", "hand")
#: Its shapes are known only by name. The hand is certainly another drawing.
GEOMETRIC = SHAPES[:4]
NG, GNG = "NG", "GNG"
CUT_OFF, FEWER, SEVERAL, FILL = (
    f"GNG, {name}" for name in ("cut off", "fewer patterns", "several insertions", "fill")
)
#: How each experiment's number is shown.
SETTINGS = {
    NG: "t_max {:,}",
    GNG: "reference run",
    CUT_OFF: "at {} %",
    FEWER: "λ {:,}",
    SEVERAL: "k {}",
    FILL: "at {} %",
}
#: The topographic product for each shape.
PRODUCTS = {
    (NG, 10_000): (0.028831, 0.028856, 0.020108, 0.035654, 0.033541),
    (NG, 25_000): (0.007385, 0.007847, 0.004789, 0.003764, 0.011564),
    (NG, 50_000): (0.006957, 0.006655, 0.004028, 0.003726, 0.010345),
    (NG, 100_000): (0.006390, 0.006207, 0.003454, 0.003690, 0.005739),
    (GNG, 100): (0.007785, 0.007832, 0.005030, 0.004221, 0.00607),
    (CUT_OFF, 25): (0.016485, 0.015197, 0.013155, 0.005537, 0.010262),
    (CUT_OFF, 50): (0.009796, 0.010809, 0.00717, 0.00517, 0.009158),
    (CUT_OFF, 75): (0.00947, 0.009112, 0.006792, 0.004711, 0.006435),
    (FEWER, 1_000): (0.011742, 0.010926, 0.007538, 0.005962, 0.008488),
    (FEWER, 2_500): (0.008881, 0.009457, 0.005919, 0.004772, 0.00709),
    (FEWER, 5_000): (0.008465, 0.008097, 0.005193, 0.004703, 0.006224),
    (SEVERAL, 2): (0.008524, 0.008055, 0.005381, 0.004571, 0.006423),
    (SEVERAL, 5): (0.008682, 0.008806, 0.006401, 0.0052, 0.006923),
    (SEVERAL, 7): (0.009134, 0.010069, 0.007660, 0.005402, 0.007968),
    (SEVERAL, 10): (0.009427, 0.010685, 0.008696, 0.006033, 0.008416),
    (FILL, 25): (0.013381, 0.013371, 0.009024, 0.006379, 0.009263),
    (FILL, 50): (0.011922, 0.010869, 0.008312, 0.005976, 0.008198),
    (FILL, 75): (0.010735, 0.009202, 0.00741, 0.005368, 0.007155),
}
#: Seconds to learn on its computer.
SECONDS = {"som": 38, "gcs": 9, "ng": 117, "gng": 12}
