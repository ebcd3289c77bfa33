; RUN: %prove %s
; How many rounds a loop has at most (TripCounts.cpp).

(declare-const a Int) (declare-const b Int) (declare-const other Int)
(declare-const gapA Int) (declare-const gapB Int)
(define-fun least ((x Int) (y Int)) Int (ite (< x y) x y))
(define-fun most ((x Int) (y Int)) Int (ite (< x y) y x))

; A limit that is a minimum, or a start that is a maximum, takes the smaller gap.
; Otherwise it takes the larger. The twins take the smaller one there too.
(define-fun gap-of-a-limit ((wrong Bool)) Bool
  (=> (and (<= (- a other) gapA) (<= (- b other) gapB))
      (and (<= (- (least a b) other) (least gapA gapB))
           (<= (- (most a b) other) (ite wrong (least gapA gapB) (most gapA gapB))))))
(define-fun gap-of-a-start ((wrong Bool)) Bool
  (=> (and (<= (- other a) gapA) (<= (- other b) gapB))
      (and (<= (- other (most a b)) (least gapA gapB))
           (<= (- other (least a b)) (ite wrong (least gapA gapB) (most gapA gapB))))))

; The true difference of two values is never above their wrapped difference, if
; that is not negative. The twin allows a negative one.
(declare-const first (_ BitVec 32)) (declare-const limit (_ BitVec 32))
(declare-const signed Bool)
(define-fun whole ((v (_ BitVec 32))) (_ BitVec 64)
  (ite signed ((_ sign_extend 32) v) ((_ zero_extend 32) v)))
(define-fun fixed-gap ((wrong Bool)) Bool
  (let ((wrapped ((_ sign_extend 32) (bvsub limit first))))
    (=> (or wrong (bvsge wrapped (_ bv0 64)))
        (bvsle (bvsub (whole limit) (whole first)) wrapped))))

; The last round's counter is first + last. If that sum fits the type and last
; is at least the gap, the loop's test fails there. The twin lets the sum wrap.
(declare-const last (_ BitVec 64)) (declare-const inclusive Bool)
(define-fun ends ((wrong Bool)) Bool
  (let ((sum (bvadd (whole first) last))
        (counter (bvadd first ((_ extract 31 0) last)))
        (gap (bvsub (whole limit) (whole first))))
    (=> (and (or wrong (= sum (whole counter)))
             (ite inclusive (bvsgt last gap) (bvsge last gap)))
        (ite inclusive (bvsgt (whole counter) (whole limit))
                       (bvsge (whole counter) (whole limit))))))

; A counter that starts below its limit and steps by 1 stays below it for as long
; as it differs from it. The twin steps by 2.
(define-fun meets-before-passing ((wrong Bool)) Bool
  (let ((next (bvadd first (ite wrong #x00000002 #x00000001))))
    (=> (and (bvslt (whole first) (whole limit)) (distinct next limit))
        (bvslt (whole next) (whole limit)))))
