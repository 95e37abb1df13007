~Version
VERS. 2.0 : CWLS Log ASCII Standard
WRAP. NO : One line for each pick
~Well
STRT.M 1500.182974 : First depth
STOP.M 1500.537214 : Last depth
STEP.M 0 : Irregular
NULL. -999.25 : Null value
WELL. Synthetic lwd 3 : Well
COMP. : 
FLD. : 
LOC. : 
CTRY. : 
SRVC. : 
DATE. : 
UWI. : 
~Curve
DEPTH.M : Measured depth of the plane on the hole's axis
DPTR.DEG : True dip
DPAZ.DEG : True dip azimuth
ADIP.DEG : Apparent dip
AAZI.DEG : Apparent dip azimuth
DEVI.DEG : Hole deviation
HAZI.DEG : Hole azimuth
ACAL.IN : Hole diameter
DIPQ. : Quality
APERTURE.MM : Aperture
DIPT. : Class
~ASCII
 1500.182974    25.099452   138.533838    25.099452   138.533838     0.000000     0.000000     8.533000      -999.25      -999.25 "bedding"
 1500.251058    25.953262   140.474895    25.953262   140.474895     0.000000     0.000000     8.533000      -999.25      -999.25 "bedding"
 1500.390530    26.218236   138.003311    26.218236   138.003311     0.000000     0.000000     8.531500      -999.25      -999.25 "bedding"
 1500.452453    27.087234   139.078324    27.087234   139.078324     0.000000     0.000000     8.531000      -999.25      -999.25 "bedding"
 1500.537214    23.188104   139.600099    23.188104   139.600099     0.000000     0.000000     8.530000      -999.25      -999.25 "bedding"
